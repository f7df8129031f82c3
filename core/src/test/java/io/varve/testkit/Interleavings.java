package io.varve.testkit;

import static org.jetbrains.lincheck.datastructures.ManagedStrategyGuaranteeKt.forClasses;

import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import kotlin.jvm.functions.Function1;
import net.bytebuddy.agent.ByteBuddyAgent;
import org.jetbrains.kotlinx.lincheck.Actor;
import org.jetbrains.kotlinx.lincheck.execution.ExecutionScenario;
import org.jetbrains.lincheck.datastructures.ModelCheckingOptions;

/**
 * One race for Lincheck's model checker, which runs it again and again and switches threads at a different read or write
 * each time, fewest switches first. Every outcome must be one that a plain model gives for some order of the calls.
 *
 * <p>A call is a method's name and its {@code int} arguments, such as {@code "put 1 2"}. The subject and the model are
 * public classes that both have those methods. Each run has a new subject.
 *
 * <p>The checker takes memory to be sequentially consistent. So it finds steps in the wrong order, but not a missing
 * barrier.
 */
public final class Interleavings {
    private final Class<? extends AutoCloseable> subject;
    private final ModelCheckingOptions options = new ModelCheckingOptions();
    private final List<List<Actor>> threads = new ArrayList<>();
    private List<Actor> before = List.of();
    private List<Actor> afterwards = List.of();

    static { // The checker reads the fields of the comparators that the JDK makes.
        Map<String, Set<Module>> opens = Map.of("java.util", Set.of(Actor.class.getModule()));
        ByteBuddyAgent.install()
                .redefineModule(Object.class.getModule(), Set.of(), Map.of(), opens, Set.of(), Map.of());
    }

    public Interleavings(Class<? extends AutoCloseable> subject, Class<?> model) {
        this.subject = subject;
        options.iterations(0).minimizeFailedScenario(false).sequentialSpecification(model);
        // A loop that it takes for a spin forces a switch, which would hide the steps that follow.
        options.loopIterationsBeforeThreadSwitch(100).loopBound(1000);
    }

    /** Calls for before the threads start. */
    public Interleavings before(String... calls) {
        before = actors(calls);
        return this;
    }

    public Interleavings thread(String... calls) {
        threads.add(actors(calls));
        return this;
    }

    /** Calls for when all the threads have ended. */
    public Interleavings afterwards(String... calls) {
        afterwards = actors(calls);
        return this;
    }

    /**
     * Says where threads may be switched, by patterns of simple class names. Streams and all other code of Varve run on
     * with no switch, and so does all that it calls. That leaves few enough ways to interleave to try them.
     *
     * @param within the classes in which each read and write is a step, beside the subject itself
     * @param before the classes in which each call is a step
     */
    public Interleavings switching(String within, String before) {
        Predicate<String> stepwise = named(subject.getName().replaceAll(".*[.]|[$].*", "") + "|" + within);
        Predicate<String> atomic = named(before);
        options.addGuarantee(forClasses(remembered(atomic)).allMethods().treatAsAtomic());
        Predicate<String> others = name -> name.startsWith("java.util.stream.")
                || (name.startsWith("io.varve.") && !stepwise.or(atomic).test(name));
        options.addGuarantee(forClasses(remembered(others)).allMethods().ignore());
        return this;
    }

    /** It ends sooner if there are no more ways to interleave. */
    public void check(int runs) {
        options.addCustomScenario(new ExecutionScenario(before, threads, afterwards, actor("close")))
                .invocationsPerIteration(runs)
                .check(subject);
    }

    /** It takes in their nested classes. */
    private static Predicate<String> named(String simpleNames) {
        return Pattern.compile("io[.]varve.*[.](" + simpleNames + ")([$].*)?").asMatchPredicate();
    }

    /** The checker asks at every call. */
    private static Function1<String, Boolean> remembered(Predicate<String> test) {
        Map<String, Boolean> answers = new ConcurrentHashMap<>();
        return name -> answers.computeIfAbsent(name, test::test);
    }

    private List<Actor> actors(String... calls) {
        return Stream.of(calls).map(this::actor).toList();
    }

    private Actor actor(String call) {
        String[] words = call.split(" ", -1);
        Method method = Stream.of(subject.getMethods())
                .filter(each -> each.getName().equals(words[0]))
                .findFirst()
                .orElseThrow();
        return new Actor(method, Stream.of(words).skip(1).map(Integer::valueOf).toList());
    }
}
