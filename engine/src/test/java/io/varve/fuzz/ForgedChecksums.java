package io.varve.fuzz;

import com.code_intelligence.jazzer.api.HookType;
import com.code_intelligence.jazzer.api.MethodHook;
import java.lang.invoke.MethodHandle;

/** A Jazzer hook that makes every CRC zero, for writer and reader alike, so that mutated bytes pass their checksums. */
public final class ForgedChecksums {
    private ForgedChecksums() {}

    @MethodHook(type = HookType.REPLACE, targetClassName = "java.util.zip.CRC32C", targetMethod = "getValue")
    public static long getValue(MethodHandle method, Object crc, Object[] arguments, int hookId) {
        return 0;
    }
}
