package io.varve.engine.internal.version;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An immutable index, in which a commit finds a family with no lock and no boxing. It is two sorted arrays, which are
 * cheap to build again for each new family.
 */
final class FamiliesById {
    private final Family[] families;
    private final int[] ids;

    FamiliesById(List<Family> all) {
        families = all.toArray(new Family[0]);
        Arrays.sort(families, Comparator.comparingInt(Family::id));
        ids = new int[families.length];
        for (int i = 0; i < ids.length; i++) {
            ids[i] = families[i].id();
        }
    }

    @Nullable
    Family get(int id) {
        int place = Arrays.binarySearch(ids, id);
        return place < 0 ? null : families[place];
    }
}
