// What lh asks of a forge. It has no way to merge. Every call can be repeated safely.
import { digest } from "../core/hash.js";
import { type Api, ForgeError, unless } from "./api.js";

export interface Label {
  id: number;
  name: string;
}

export interface Ticket {
  number: number;
  title: string;
  body: string;
  isOpen: boolean;
  labels: Label[];
}

export interface Pull {
  number: number;
  url: string;
  state: "open" | "merged" | "closed";
  body: string;
  isDraft: boolean;
  /** The branch that it would be merged into. */
  base: string;
}

export interface Proposal {
  branch: string;
  base: string;
  title: string;
  body: string;
}

export interface CiResult {
  state: "pending" | "red" | "green";
  name: string;
  /** What it says of a failure, which may take another request. */
  words(): Promise<string>;
}

export interface RawReview {
  id: number;
  state: string;
  body: string | null;
  commit_id: string;
  user: { login: string } | null;
  official?: boolean;
  dismissed?: boolean;
}

/** All that differs between the forges. */
export interface Dialect {
  draft(title: string): object;
  /** How a label is named in a request. */
  key(label: Label): string | number;
  ci(api: Api, commit: string): Promise<CiResult[]>;
  /** Undefined for a mere comment. */
  verdictOf(review: RawReview): "changes" | "other" | undefined;
  /** Anybody may review a public pull request, and must not steer an agent by it. */
  mayWrite(api: Api, review: RawReview): Promise<boolean>;
}

interface RawIssue extends Omit<Ticket, "isOpen" | "body"> {
  body: string | null;
  state: string;
  pull_request?: object | null;
}

interface RawPull {
  number: number;
  html_url: string;
  state: "open" | "closed";
  merged_at: string | null;
  body: string | null;
  draft?: boolean;
  base: { ref: string };
  head: { ref: string; repo: { full_name: string } | null };
}

const ticketOf = ({ number, title, body, state, labels }: RawIssue): Ticket => ({
  ...{ number, title, labels },
  body: body ?? "",
  isOpen: state === "open",
});

const pullOf = ({ number, html_url, state, merged_at, body, base, draft = false }: RawPull): Pull => ({
  ...{ number, url: html_url, body: body ?? "", base: base.ref, isDraft: draft },
  state: merged_at ? "merged" : state,
});

export const isSameName = (one: string, other: string): boolean => one.toLowerCase() === other.toLowerCase();

export class Forge {
  private labels: Label[] = [];

  constructor(
    private readonly api: Api,
    private readonly dialect: Dialect,
    private readonly repo: string,
  ) {}

  /** Listed and never searched for, as search lags. Gitea ignores a filter on a label that it lacks. */
  async openTickets(label: string): Promise<Ticket[]> {
    const issues = await this.api.list<RawIssue>("/issues", { state: "open", labels: label });
    return issues
      .filter((issue) => !issue.pull_request && issue.labels.some(({ name }) => isSameName(name, label)))
      .map(ticketOf);
  }

  /** Undefined for one that was deleted, and for a pull request's number. */
  async ticket(number: number): Promise<Ticket | undefined> {
    const issue = await this.api.request<RawIssue>(`GET /issues/${number}`).catch(unless(404, 410));
    // A ticket that was moved answers from its new place, under another number.
    return issue && !issue.pull_request && issue.number === number ? ticketOf(issue) : undefined;
  }

  private async labelNamed(name: string): Promise<Label> {
    const find = (): Label | undefined => this.labels.find((label) => isSameName(label.name, name));
    const refresh = async (): Promise<void> => {
      this.labels = (await this.api.list<Label>("/labels")).sort((one, other) => one.id - other.id);
    };
    if (!find()) await refresh();
    if (!find()) {
      const made = await this.api.request<Label>("POST /labels", { name, color: "6f42c1" }).catch(unless(422));
      await refresh();
      // Gitea lets two runners make the same label. The first one stands.
      if (made && !find()) this.labels.push(made);
      if (made && made.id !== find()?.id)
        await this.api.request("DELETE /labels/{key}", { key: this.dialect.key(made) });
    }
    return find() ?? Promise.reject(new ForgeError(403, `The label ${name} could not be made`));
  }

  async relabel({ number, labels }: Ticket, wanted: string, unwanted: readonly string[]): Promise<void> {
    if (!labels.some(({ name }) => isSameName(name, wanted)))
      await this.api.request(`POST /issues/${number}/labels`, {
        labels: [this.dialect.key(await this.labelNamed(wanted))],
      });
    for (const label of labels.filter(({ name }) => unwanted.some((other) => isSameName(name, other))))
      await this.api
        .request(`DELETE /issues/${number}/labels/{key}`, { key: this.dialect.key(label) })
        .catch(unless(404));
  }

  async commentOnce(number: number, text: string): Promise<void> {
    const mark = `<!-- lh:${digest(text)} -->`;
    const comments = await this.api.list<{ body?: string }>(`/issues/${number}/comments`);
    if (comments.some(({ body }) => body?.includes(mark))) return;
    // A server error may have come after the comment was made, so a retry has to look again first.
    await this.api.request(`POST /issues/${number}/comments`, { body: `${text}\n\n${mark}`, request: { retries: 0 } });
  }

  async pull(number: number): Promise<Pull | undefined> {
    const pull = await this.api.request<RawPull>(`GET /pulls/${number}`).catch(unless(404));
    return pull && pullOf(pull);
  }

  /** Gitea ignores the filter, and a fork may have a branch of the same name. */
  private async openPullFrom(branch: string): Promise<Pull | undefined> {
    const pulls = await this.api.list<RawPull>("/pulls", {
      state: "open",
      head: `${this.repo.split("/")[0]}:${branch}`,
    });
    const pull = pulls.find(({ head }) => head.ref === branch && isSameName(head.repo?.full_name ?? "", this.repo));
    return pull && pullOf(pull);
  }

  /** Opens a draft, or gives the open pull request the body that `revise` makes of its present one. */
  async propose({ branch, base, title, body }: Proposal, revise: (present: string) => string): Promise<Pull> {
    let pull = await this.openPullFrom(branch);
    if (pull === undefined) {
      try {
        pull = pullOf(
          await this.api.request("POST /pulls", { head: branch, base, body, ...this.dialect.draft(title) }),
        );
      } catch (error) {
        // It exists if an earlier request got through after all.
        pull = (await this.openPullFrom(branch)) ?? (await Promise.reject(error));
      }
      if (pull && !pull.isDraft) throw new ForgeError(0, `The forge opened ${pull.url}, but not as a draft`);
    }
    const known = pull as Pull;
    if (revise(known.body) === known.body) return known;
    return pullOf(await this.api.request(`PATCH /pulls/${known.number}`, { body: revise(known.body) }));
  }

  ci(commit: string): Promise<CiResult[]> {
    return this.dialect.ci(this.api, commit);
  }

  /** What each reviewer whose last word on this commit asks for changes has written. */
  async requestedChanges(number: number, commit: string): Promise<string[]> {
    const reviews = await this.api.list<RawReview>(`/pulls/${number}/reviews`);
    const latest = new Map(
      reviews.filter((review) => this.dialect.verdictOf(review)).map((review) => [review.user?.login, review]),
    );
    const asked: string[] = [];
    for (const review of latest.values()) {
      if (review.commit_id !== commit || this.dialect.verdictOf(review) !== "changes") continue;
      if (!(await this.dialect.mayWrite(this.api, review))) continue;
      const comments = await this.api.list<{ path: string; line?: number | null; body: string }>(
        `/pulls/${number}/reviews/${review.id}/comments`,
      );
      asked.push(
        [review.body, ...comments.map(({ path, line, body }) => `${path}${line ? `:${line}` : ""}: ${body}`)]
          .filter(Boolean)
          .join("\n"),
      );
    }
    return asked;
  }
}
