import * as fc from "fast-check";

fc.configureGlobal({ seed: 6, numRuns: 200 });
