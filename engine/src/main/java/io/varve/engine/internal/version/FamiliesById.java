package io.varve.engine.internal.version;

import io.varve.core.internal.collect.LongMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An immutable index, in which a commit finds a family with no lock and no boxing. */
final class FamiliesById {
    private final Family[] families;
    private final LongMap places = new LongMap(-1);

    FamiliesById(List<Family> families) {
        this.families = families.toArray(new Family[0]);
        for (int place = 0; place < this.families.length; place++) {
            places.put(this.families[place].id(), place);
        }
    }

    @Nullable
    Family get(int id) {
        int place = (int) places.get(id);
        return place < 0 ? null : families[place];
    }
}
