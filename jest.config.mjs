export default {
  testMatch: ["<rootDir>/test/**/*.test.ts"],
  modulePathIgnorePatterns: ["<rootDir>/.sixhop"],
  testEnvironment: "<rootDir>/test/support/environment.mjs",
  globalSetup: "<rootDir>/test/support/global-setup.mjs",
  globalTeardown: "<rootDir>/test/support/global-teardown.mjs",
  setupFilesAfterEnv: ["<rootDir>/test/support/seed.ts"],
  extensionsToTreatAsEsm: [".ts"],
  transform: { "\\.ts$": "<rootDir>/test/support/transform.mjs" },
  // The slow tests wait for servers much of the time, so this keeps two cores busy.
  maxWorkers: 3,
  testSequencer: "<rootDir>/test/support/sequencer.mjs",
  testTimeout: 400_000,
};
