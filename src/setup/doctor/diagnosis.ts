export interface Diagnosis {
  /** "warn" works, but not as well as it could. */
  status: "ok" | "warn" | "fail";
  detail: string;
  /** What a person can do about it. */
  fix?: string;
  /** Only what can lose nothing. */
  repair?(): unknown;
}

export function ok(detail: string): Diagnosis {
  return { status: "ok", detail };
}

export function warn(detail: string, fix: string, repair?: () => unknown): Diagnosis {
  return { status: "warn", detail, fix, repair };
}

export function fail(detail: string, fix: string, repair?: () => unknown): Diagnosis {
  return { status: "fail", detail, fix, repair };
}
