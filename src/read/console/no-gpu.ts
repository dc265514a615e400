import { anyOf } from '../../text/any-of.ts'

/** What a step or a test prints on a host with no usable GPU. It does not match a fault of a working GPU. */
export const NO_GPU = anyOf([
  [/no \w+-capable device is detected/, 'no CUDA-capable device is detected'],
  [/\b(?:hip|cuda)ErrorNoDevice\b/, 'hipGetDeviceCount returned hipErrorNoDevice'],
  [/No (?:HIP|CUDA) GPUs are available/, 'RuntimeError: No HIP GPUs are available'],
  [/ROCk module is NOT (?:loaded|live)/, 'ROCk module is NOT loaded, possibly no GPU devices'],
  [/Unable to open \/dev\/kfd/, 'Unable to open /dev/kfd read-write: Permission denied'],
  [/NVIDIA-SMI has failed because/, "NVIDIA-SMI has failed because it couldn't communicate with the driver."],
  [/Failed to initialize NVML/, 'Failed to initialize NVML: Unknown Error'],
  [/Found no NVIDIA driver/, 'RuntimeError: Found no NVIDIA driver on your system.']
])
