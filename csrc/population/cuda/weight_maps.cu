#include "population/cuda/weight_maps.cuh"

#include "model/model_input.hpp"
#include "population/cuda/fragment.cuh"

namespace neurowordle::cuda {
namespace {

// The module doesn't link to the driver, so that it loads where there is none.
auto find_encoder() {
  constexpr const char* kName = "cuTensorMapEncodeTiled";
  void* function = nullptr;
#if CUDART_VERSION >= 12050
  check(cudaGetDriverEntryPointByVersion(kName, &function, 12000, cudaEnableDefault));
#else
  check(cudaGetDriverEntryPoint(kName, &function, cudaEnableDefault));
#endif
  if (!function) throw Error("the NVIDIA driver is too old for this GPU's copy engine");
  return reinterpret_cast<decltype(&cuTensorMapEncodeTiled)>(function);
}

template <typename Layer>
CUtensorMap map_of(Slots genomes, int slot_count, int rows = Layer::kInputs + 1) {
  const cuuint64_t sizes[] = {Layer::kOutputs, cuuint64_t(rows), cuuint64_t(slot_count)};
  const cuuint64_t strides[] = {Layer::kOutputs * sizeof(Half), genomes.size * sizeof(Half)};
  const cuuint32_t tile[] = {kTile, kTile, 1}, steps[] = {1, 1, 1};
  CUtensorMap map;
  const CUresult result = find_encoder()(
      &map, CU_TENSOR_MAP_DATA_TYPE_FLOAT16, 3, genomes.genes + Layer::row(0), sizes, strides, tile,
      steps, CU_TENSOR_MAP_INTERLEAVE_NONE, CU_TENSOR_MAP_SWIZZLE_128B,
      CU_TENSOR_MAP_L2_PROMOTION_L2_256B, CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE);
  if (result != CUDA_SUCCESS) throw Error("the driver refused the map of a layer");
  return map;
}

}  // namespace

WeightMaps WeightMaps::of(Slots genomes, int slot_count) {
  return {{map_of<Encoder0>(genomes, slot_count), map_of<Encoder1>(genomes, slot_count),
           map_of<Trunk0>(genomes, slot_count), map_of<Trunk1>(genomes, slot_count),
           map_of<Trunk2>(genomes, slot_count),
           map_of<Trunk0>(genomes, slot_count, kVirginInput + 1)}};
}

}  // namespace neurowordle::cuda
