/** The steps of TheRock's test jobs that download a build and check the driver, before any test starts. */
export const setUpSteps = ['Run setup test environment workflow', 'Driver / GPU sanity check']
