// The names that stripped code uses, by which the map tells what matters.
const TYPE_OR_CALL = /(?<![\w$.])(?:[A-Z](?<!\b(?:module|namespace) .)\w+|[a-z_$][\w$]{2,}(?=[({]))/g;
const MEMBER = /(?<![\w$.])/y;
const WORD = /[\w$]+/y;
/** Each costs a search of the text. */
const MOST_SEARCHES = 200;

export function typesAndCalls(code: string): string[] {
  return [...new Set(code.match(TYPE_OR_CALL))];
}

/** Gives the `x` of every `binding.x` in the code. */
export function memberFinder(code: string): (binding: string) => string[] {
  let searches = 0;
  return (binding) => {
    if (binding === "" || ++searches > MOST_SEARCHES) return [];
    const members = new Set<string>();
    const prefix = `${binding}.`;
    for (let at = code.indexOf(prefix); at >= 0; at = code.indexOf(prefix, at + prefix.length)) {
      MEMBER.lastIndex = at;
      WORD.lastIndex = at + prefix.length;
      const member = MEMBER.test(code) ? WORD.exec(code)?.[0] : undefined;
      if (member !== undefined) members.add(member);
    }
    return [...members];
  };
}
