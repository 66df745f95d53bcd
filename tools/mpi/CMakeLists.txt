set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI 3.0 REQUIRED COMPONENTS CXX)
find_package(Threads REQUIRED)

add_folder_library(mpi)
target_link_libraries(retronim_mpi PUBLIC retronim_cli PRIVATE MPI::MPI_CXX Threads::Threads)

add_executable(retronim-mpi main.cpp)
target_link_libraries(retronim-mpi PRIVATE retronim_mpi)
set_target_properties(retronim-mpi PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS retronim-mpi COMPONENT mpi)
