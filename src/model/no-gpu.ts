/** A host with no usable GPU, be it said by a step that failed or by every test. A GPU fault is not this. */
export const NO_GPU =
  /no (?:ROCm|CUDA)-capable device is detected|\b(?:hip|cuda)ErrorNoDevice\b|No (?:HIP|CUDA) GPUs are available|ROCk module is NOT (?:loaded|live)|Unable to open \/dev\/kfd|NVIDIA-SMI has failed because|Failed to initialize NVML|Found no NVIDIA driver/
