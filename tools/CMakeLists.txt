find_package(Boost 1.74 CONFIG REQUIRED COMPONENTS program_options)
find_package(tomlplusplus REQUIRED)

add_layer(tools)
target_link_libraries(retronim_tools PUBLIC retronim_storage
                      PRIVATE Boost::program_options nlohmann_json::nlohmann_json
                              tomlplusplus::tomlplusplus)

add_executable(retronim main.cpp)
target_link_libraries(retronim PRIVATE retronim_tools)
