find_package(benchmark REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(retronim_bench ${sources})
target_link_libraries(retronim_bench PRIVATE retronim_storage benchmark::benchmark_main)
