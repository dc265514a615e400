/** The variables that name the folder of a GPU toolkit, and the folders in which toolkits are usually installed. */
export const GPU_TOOLKITS = {
  variables: ['ROCM_PATH', 'ROCM_HOME', 'CUDA_HOME', 'CUDA_PATH'],
  usualFolders: ['/opt/rocm', '/usr/local/cuda']
}
