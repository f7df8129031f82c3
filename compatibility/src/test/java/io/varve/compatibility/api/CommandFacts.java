package io.varve.compatibility.api;

import java.util.Locale;
import picocli.CommandLine;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.PositionalParamSpec;

/** States what a script can rely on in a command and those below it: names, options, arguments and defaults. */
final class CommandFacts {
    private CommandFacts() {}

    static void describe(String name, CommandLine command, Api api) {
        api.add(name, "command");
        for (OptionSpec option : command.getCommandSpec().options()) {
            if (!option.hidden()) {
                for (String flag : option.names()) {
                    describe(name, flag, option, api);
                }
                if (option.required() && option.group() == null) {
                    api.add(name, Api.DUTY + "be given " + option.longestName());
                }
            }
        }
        for (PositionalParamSpec argument : command.getCommandSpec().positionalParameters()) {
            String place = "argument " + argument.index().min();
            describe(name, place, argument, api);
            if (argument.arity().min() > 0) {
                api.add(name, Api.DUTY + "be given " + place);
            }
        }
        command.getSubcommands().forEach((word, below) -> describe(name + " " + word, below, api));
    }

    private static void describe(String command, String name, ArgSpec spec, Api api) {
        api.add(command, spec.arity().max() > 0 && spec.isOption() ? name + " VALUE" : name);
        if (spec.isMultiValue()) {
            api.add(command, name + " repeats");
        }
        Object initial = spec.defaultValue() != null ? spec.defaultValue() : spec.initialValue();
        if (initial != null && !spec.required() && spec.arity().max() > 0 && !spec.isMultiValue()) {
            api.add(command, name + " defaults to '" + initial + "'");
        }
        if (spec.completionCandidates() != null) {
            spec.completionCandidates()
                    .forEach(choice -> api.add(command, name + " accepts " + choice.toLowerCase(Locale.ROOT)));
        }
    }
}
