// Where a project keeps its policy, from the top of the repository.
export const CONFIG_PATH = ".agents/harness.config.json";
export const MANIFEST_PATH = ".agents/graph-manifest.json";
