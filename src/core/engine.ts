/** V8 collects no old garbage until the heap and its buffers have grown by 8 MB, so below this it cannot happen. */
const SAFE_BYTES = 12 * 2 ** 20;

/**
 * Call this last. Node can hang for ever as it exits, if a thread that is optimising code then needs a garbage
 * collection (nodejs/node#54918). This waits for those threads in a way that lets them finish.
 */
export function settleEngine(): void {
  const { heapUsed, external } = process.memoryUsage();
  if (heapUsed + external < SAFE_BYTES) return;
  try {
    process.getBuiltinModule("node:v8").setFlagsFromString("--allow-natives-syntax");
    process.getBuiltinModule("node:vm").runInThisContext("%WaitForBackgroundOptimization()");
  } catch {
    // A later V8 may drop the function.
  }
}
