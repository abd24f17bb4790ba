import manifest from "../../plugin.json" with { type: "json" };

declare const SOURCE_DIGEST: string | undefined;

export const VERSION: string = manifest.version;
/** Differs whenever the code does, so that a cache never outlives the logic that filled it. The build supplies it. */
export const BUILD: string = typeof SOURCE_DIGEST === "string" ? SOURCE_DIGEST : VERSION;
