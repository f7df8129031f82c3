package io.varve.compatibility.api;

import io.varve.compatibility.Folders;
import java.io.File;
import java.io.IOException;
import java.lang.module.ModuleDescriptor;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;

/** States the API of a folder of classes: its module descriptor, if it has one, and each type that users can name. */
final class ModuleFacts {
    private ModuleFacts() {}

    static Api describe(Path classes, ClassLoader loader) throws IOException, ReflectiveOperationException {
        var api = new Api();
        for (Path file : Folders.files(classes, ".class")) {
            String name = classes.relativize(file)
                    .toString()
                    .replace(File.separatorChar, '.')
                    .replaceFirst("\\.class$", "");
            if (name.equals("module-info")) {
                describe(ModuleDescriptor.read(ByteBuffer.wrap(Files.readAllBytes(file))), api);
            } else if (!name.contains(".internal.")) {
                TypeFacts.describe(Class.forName(name, false, loader), api);
            }
        }
        return api;
    }

    private static void describe(ModuleDescriptor module, Api api) {
        if (module.exports().stream().allMatch(ModuleDescriptor.Exports::isQualified)) {
            return;
        }
        String subject = "module " + module.name();
        module.exports().stream()
                .filter(export -> !export.isQualified())
                .forEach(export -> api.add(subject, "exports " + export.source()));
        module.requires().stream()
                .filter(other -> other.modifiers().contains(ModuleDescriptor.Requires.Modifier.TRANSITIVE))
                .map(ModuleDescriptor.Requires::name)
                .forEach(name -> api.add(subject, "requires transitive " + name));
    }
}
