export const EXIT_CODES = { refused: 1, usage: 2, broken: 2, "needs-person": 3 } as const;

/** A failure that the user can act on. The reader may be an agent, so a hint never offers a way around a gate. */
export class LhError extends Error {
  constructor(
    readonly kind: keyof typeof EXIT_CODES,
    message: string,
    readonly hint: string,
  ) {
    super(message);
  }
}

export function errorCode(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | undefined)?.code;
}

export function errorMessage(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** For an error that is the system's. */
export function systemHint(error: unknown): string {
  const { code = "", syscall } = (error ?? {}) as NodeJS.ErrnoException;
  if (code === "ENOSPC" || code === "EDQUOT") return "Free some space there, then run the command again";
  // Node's recursive mkdir reports a read-only file system as ENOENT.
  const isReadOnly = ["EROFS", "EACCES", "EPERM"].includes(code) || (code === "ENOENT" && syscall === "mkdir");
  return `${isReadOnly ? "That place is read-only or not yours. Change that" : "Fix that if you can"}, then run the command again`;
}

/** A sandbox may make git's folder read-only. That must not cost the answer. */
export function bestEffort<T>(access: () => T): T | undefined {
  try {
    return access();
  } catch (error) {
    if (errorCode(error) === undefined) throw error;
    return undefined;
  }
}
