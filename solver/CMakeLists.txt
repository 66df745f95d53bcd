find_package(TBB REQUIRED)
pkg_check_modules(HWY REQUIRED IMPORTED_TARGET libhwy)
pkg_check_modules(LUAJIT REQUIRED IMPORTED_TARGET luajit)

add_layer(solver)
target_link_libraries(retronim_solver PUBLIC fmt::fmt PRIVATE TBB::tbb PkgConfig::HWY
                      PkgConfig::LUAJIT)
# SSSE3 alone is too rare to be worth its compile time; such a machine takes the portable kernels.
target_compile_definitions(retronim_solver PRIVATE HWY_DISABLED_TARGETS=HWY_SSSE3)
