find_package(Iconv REQUIRED)
find_package(tomlplusplus 3 REQUIRED)

# Storage is private, so a front that includes it does not compile.
add_folder_library(operations)
target_link_libraries(retronim_operations PUBLIC retronim_solver nlohmann_json::nlohmann_json
                      PRIVATE retronim_storage Iconv::Iconv tomlplusplus::tomlplusplus)
