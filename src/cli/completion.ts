// Each shell's script asks lh for the candidates, so it never falls behind the commands.
import { Argument, type Command, Option } from "commander";
import type { Context } from "./context.js";

const SCRIPTS = {
  bash: `_lh() { COMPREPLY=($(compgen -W "$(lh completion --after "\${COMP_WORDS[*]:0:COMP_CWORD}")" -- "\${COMP_WORDS[COMP_CWORD]}")); }
complete -o default -F _lh lh`,
  zsh: `_lh() { compadd -- $(lh completion --after "\${words[1,CURRENT-1]}") || _files; }
compdef _lh lh`,
  fish: `complete -c lh -f -a '(lh completion --after (commandline -opc | string join " "); or __fish_complete_path (commandline -ct))'`,
  powershell: `Register-ArgumentCompleter -Native -CommandName lh -ScriptBlock {
  param($word, $ast, $cursor)
  $before = $ast.CommandElements | Where-Object { $_.Extent.EndOffset -lt $cursor }
  lh completion --after "$before" | Where-Object { $_ -like "$word*" }
}`,
};

/** What may follow these words, of which the first is lh itself. */
function candidates(program: Command, [, ...words]: readonly string[]): readonly string[] {
  const help = program.createHelp();
  const command = words.reduce((parent, word) => parent.commands.find((sub) => sub.name() === word) ?? parent, program);
  const options = [...help.visibleOptions(command), ...help.visibleGlobalOptions(command)];
  const awaiting = options.find(({ long, required }) => required && long === words.at(-1));
  if (awaiting) return awaiting.argChoices ?? [];
  return [
    ...help.visibleCommands(command).map((sub) => sub.name()),
    ...command.registeredArguments.flatMap(({ argChoices }) => argChoices ?? []),
    ...new Set(options.flatMap(({ long }) => long ?? [])),
    ...(command === program ? [] : ["--json"]),
  ];
}

/** `whole` makes a program that has every command. */
export function addCompletion(program: Command, context: Context, whole: () => Command): void {
  program
    .command("completion")
    .description("print the script that completes lh's commands in a shell")
    .addArgument(new Argument("[shell]").choices(Object.keys(SCRIPTS)).default("bash"))
    .addOption(new Option("--after <words>").hideHelp())
    .action((shell: keyof typeof SCRIPTS, { after }: { after?: string }) => {
      if (after === undefined) return context.print({ script: SCRIPTS[shell] }, SCRIPTS[shell]);
      const words = [...new Set(candidates(whole(), after.trim().split(/\s+/)))];
      context.print({ words }, words.join("\n"), words.length > 0 ? 0 : 1);
    });
}
