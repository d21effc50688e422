add_library(
  crt_compiler STATIC
  Builder/KernelBuilder.cpp Builder/Lanes.cpp Builder/Values.cpp Builder/Words.cpp
  Cpu/CpuProduct.cpp Cpu/CpuStrip.cpp Cpu/LowerCpuPrimitives.cpp Cpu/MapToCpu.cpp
  Cpu/TileProduct.cpp Cpu/Tiles.cpp Cpu/VectorProduct.cpp
  Emit/Candidates.cpp Emit/Catalogue.cpp Emit/CodeGen.cpp Emit/ObjectBuilder.cpp Emit/Prototypes.cpp
  Gpu/AmpereProduct.cpp Gpu/GpuStrip.cpp Gpu/Hardware.cpp Gpu/HopperProduct.cpp
  Gpu/LowerGpuPrimitives.cpp Gpu/LowerRing.cpp Gpu/MapToGpu.cpp Gpu/Products.cpp
  Gpu/SharedProduct.cpp Gpu/TableRing.cpp Gpu/WarpStores.cpp
  Kernels/DirectFloats.cpp Kernels/DirectIntegers.cpp Kernels/DoubleDouble.cpp Kernels/Doubles.cpp
  Kernels/Elimination.cpp Kernels/Entrywise.cpp Kernels/ExactSums.cpp Kernels/Expansion.cpp
  Kernels/FloatEntry.cpp Kernels/FloatScans.cpp Kernels/IntegerScans.cpp Kernels/Lines.cpp
  Kernels/LongSum.cpp Kernels/MapKernels.cpp Kernels/Mapping.cpp Kernels/Matmul.cpp
  Kernels/MergeSums.cpp Kernels/Operands.cpp Kernels/Reconstruct.cpp Kernels/Remainder.cpp
  Kernels/Residues.cpp Kernels/RoundAny.cpp Kernels/RoundWords.cpp Kernels/Specials.cpp
  Kernels/Split.cpp Kernels/Splitter.cpp Kernels/Strand.cpp Kernels/Strip.cpp Kernels/Terms.cpp
  Kernels/WideEnds.cpp Kernels/WideResidues.cpp Kernels/Windows.cpp Kernels/WordUpdate.cpp
  Descriptor.cpp Pipelines.cpp Target.cpp
  Program/Compile.cpp Program/Header.cpp Program/Operations.cpp Program/Steps.cpp
  Transforms/ChooseTilings.cpp Transforms/ClearPadding.cpp
  Transforms/Expand.cpp Transforms/ExpandArithmetic.cpp
  Transforms/FromLinalg.cpp Transforms/Fuse.cpp Transforms/OutlineKernels.cpp Transforms/Epilogues.cpp
  Tuning/SearchSpace.cpp Tuning/TuningTable.cpp)
crt_tablegen(crt_compiler Passes.td Passes.h.inc -gen-pass-decls -name=Crt)
target_link_libraries(crt_compiler PUBLIC crt_dialect)
target_precompile_headers(crt_compiler PRIVATE Mlir.h)

# The built-in tuning table, as a string literal.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS Tuning/tilings.json)
file(READ Tuning/tilings.json tilings)
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/compiler/Tuning/tilings.json.inc
     CONTENT "R\"json(@tilings@)json\"" @ONLY)
