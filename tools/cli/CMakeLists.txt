find_package(Boost 1.74 CONFIG REQUIRED COMPONENTS program_options)

add_folder_library(cli)
target_link_libraries(retronim_cli PUBLIC retronim_operations PRIVATE Boost::program_options)

add_executable(retronim main.cpp)
target_link_libraries(retronim PRIVATE retronim_cli)

add_executable(retronim_manual manual/main.cpp)
target_link_libraries(retronim_manual PRIVATE retronim_cli)
add_custom_command(OUTPUT retronim.1 retronim.bash COMMAND retronim_manual retronim.1 retronim.bash
                   DEPENDS retronim_manual)
add_custom_target(manual DEPENDS retronim.1 retronim.bash)
add_dependencies(retronim manual)

# The program and its files are the whole public surface, so no header or library is installed.
set_target_properties(retronim PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS retronim)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/retronim.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/retronim.bash RENAME retronim
        DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
