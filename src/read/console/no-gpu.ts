/** What a step or a test prints on a host with no usable GPU. It does not match a fault of a working GPU. */
export const NO_GPU =
  /no \w+-capable device is detected|\b(?:hip|cuda)ErrorNoDevice\b|No (?:HIP|CUDA) GPUs are available|ROCk module is NOT (?:loaded|live)|Unable to open \/dev\/kfd|NVIDIA-SMI has failed because|Failed to initialize NVML|Found no NVIDIA driver/
