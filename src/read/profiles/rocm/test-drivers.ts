/** TheRock starts a component's tests with this script. It sets up, runs ctest and returns its exit code. */
export const runsOnlyTests = ([program = '', script = '']: string[]): boolean =>
  /(?:^|[\\/])python[\d.]*$/.test(program) && /(?:^|\/)build_tools\/(?:[\w-]+\/)*test_runner\.py$/.test(script)
