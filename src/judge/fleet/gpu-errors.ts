import type { Failure } from '../../model/tests.ts'
import { anyOf } from '../../text/any-of.ts'

/** An error of the GPU or its runtime, after which later work in the same process tends to fail too. */
export interface GpuError {
  /** As it reads in a sentence. */
  name: string
  pattern: RegExp
  /** Whether faulty hardware or a faulty driver can cause it. */
  isFault: boolean
  example: string
}

/** The first row that matches a failure's message names its error. */
// prettier-ignore
export const GPU_ERRORS: readonly GpuError[] = [
  { name: 'GPU hang', isFault: true, pattern: /HW Exception by GPU\b|\b(?:hip|cuda)ErrorLaunchTime[Oo]ut\b|the launch timed out and was terminated/, example: 'HW Exception by GPU node-4 (Agent handle: 0x55d0c0de0000) reason :GPU Hang' },
  { name: 'GPU memory fault', isFault: true, pattern: /Memory access fault by GPU\b|an illegal memory access was encountered|\b(?:hip|cuda)ErrorIllegalAddress\b|\bCUDA_ERROR_ILLEGAL_ADDRESS\b|\bHSA_STATUS_ERROR_MEMORY_(?:FAULT|APERTURE_VIOLATION)\b/, example: 'Memory access fault by GPU node-2 (Agent handle: 0x55d0c0de0000) on address 0x7f0000000000. Reason: Unknown.' },
  { name: 'GPU hardware error', isFault: true, pattern: anyOf([
    [/uncorrectable (?:ECC|NVLink) error/, 'uncorrectable NVLink error detected during the execution'],
    [/\b(?:hip|cuda)ErrorECC(?:NotCorrectable|Uncorrectable)\b/, 'hipMemcpy returned hipErrorECCNotCorrectable'],
    [/GPU has fallen off the bus/, 'NVRM: Xid 79, GPU has fallen off the bus.'],
    [/\bHSA_STATUS_ERROR_(?:EXCEPTION|ILLEGAL_INSTRUCTION)\b/, 'Queue aborting with error : HSA_STATUS_ERROR_EXCEPTION'],
    [/\b(?:VK_ERROR_DEVICE_LOST|DXGI_ERROR_DEVICE_(?:HUNG|REMOVED))\b/, 'vkQueueSubmit: VK_ERROR_DEVICE_LOST']
  ]), example: 'RuntimeError: CUDA error: uncorrectable ECC error encountered' },
  { name: 'GPU launch failure', isFault: true, pattern: /unspecified launch failure|\b(?:hip|cuda)ErrorLaunchFailure\b|\bCUDA_ERROR_LAUNCH_FAILED\b/, example: 'HIP error: unspecified launch failure' },
  { name: 'failed assertion on the GPU', isFault: false, pattern: /device-side assert triggered/, example: 'RuntimeError: CUDA error: device-side assert triggered' },
  { name: 'GPU out-of-memory error', isFault: false, pattern: anyOf([
    [/\b(?:hip|cuda)Error(?:OutOfMemory|MemoryAllocation)\b/, 'hipMalloc returned hipErrorOutOfMemory'],
    [/\b(?:HIP|CUDA|GPU|hipMalloc|cudaMalloc)[^\n]{0,60}out of memory/, 'CUDA error: out of memory'],
    [/\bCUDA_ERROR_OUT_OF_MEMORY\b/, 'cuMemAlloc: CUDA_ERROR_OUT_OF_MEMORY'],
    [/\bHSA_STATUS_ERROR_OUT_OF_RESOURCES\b/, 'hsa_queue_create: HSA_STATUS_ERROR_OUT_OF_RESOURCES'],
    [/\b(?:HIP|CU)[A-Z]{2,8}_STATUS_ALLOC_FAILED\b/, 'cublasCreate: CUBLAS_STATUS_ALLOC_FAILED']
  ]), example: 'torch.OutOfMemoryError: HIP out of memory. Tried to allocate 2.00 GiB' }
]

/** Nearly every message has none of the errors, which one search settles. */
const ANY_GPU_ERROR = new RegExp(GPU_ERRORS.map(({ pattern }) => pattern.source).join('|'))

/** Only the message is searched, since a digest keeps no excerpt. */
export const gpuErrorOf = ({ message }: Failure): GpuError | undefined =>
  ANY_GPU_ERROR.test(message) ? GPU_ERRORS.find(({ pattern }) => pattern.test(message)) : undefined
