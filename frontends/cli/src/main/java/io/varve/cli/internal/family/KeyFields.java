package io.varve.cli.internal.family;

import io.varve.cli.internal.input.Header;
import io.varve.cli.internal.text.CommaList;
import io.varve.cli.internal.text.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The headers that {@code --row} and {@code --column} name. */
public record KeyFields(String row, List<String> columns) implements Header.Wanted {
    /** The row's header, then those of the columns. */
    public List<String> all() {
        List<String> all = new ArrayList<>(columns);
        all.add(0, row);
        return all;
    }

    @Override
    public long matches(Header header) {
        return all().stream().filter(name -> header.indexOf(name) >= 0).count();
    }

    @Override
    public Optional<String> fault(Header header) {
        return new FieldRoles(header, this).fault();
    }

    @Override
    public boolean isKey(String name) {
        return all().stream().anyMatch(key -> Text.NAME_ORDER.compare(key, name) == 0);
    }

    boolean sameAs(KeyFields other) {
        return Text.NAME_ORDER.compare(CommaList.join(all()), CommaList.join(other.all())) == 0;
    }

    @Override
    public String toString() {
        return "--row " + row + (columns.isEmpty() ? " and no --column" : " --column " + String.join(",", columns));
    }
}
