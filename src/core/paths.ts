// Where a project keeps what it commits, from the top of the repository.
export const CONFIG_PATH = ".agents/harness.config.json";
export const MANIFEST_PATH = ".agents/graph-manifest.json";
export const COPIED_PATH = ".agents/copied.json";
export const SHARDS_FOLDER = ".agents/memory";
