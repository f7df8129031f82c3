package io.varve.compatibility.api;

import static java.util.stream.Collectors.joining;

import java.lang.reflect.AnnotatedType;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/** States what source and compiled code can rely on in one type, with the members that it inherits from Varve's. */
final class TypeFacts {
    private static final Set<String> OF_EVERY_OBJECT = Set.of("equals(java.lang.Object)", "hashCode()", "toString()");
    private static final Set<Class<?>> IMPLIED = Set.of(Object.class, Record.class, Enum.class);

    private final Api api;
    private final Class<?> type;
    private final boolean extensible;

    private TypeFacts(Api api, Class<?> type) {
        this.api = api;
        this.type = type;
        extensible = !type.isSealed()
                && !Modifier.isFinal(type.getModifiers())
                && (type.isInterface()
                        || Stream.of(type.getDeclaredConstructors()).anyMatch(c -> isOpen(c.getModifiers())));
    }

    static void describe(Class<?> type, Api api) throws IllegalAccessException {
        if (isVisible(type)) {
            var facts = new TypeFacts(api, type);
            facts.describeType();
            facts.describeMembers();
        }
    }

    private void describeType() {
        add(kind() + parameters(type.getTypeParameters()));
        if (extensible) {
            add(Api.EXTENSIBLE);
        }
        supertypes(type).filter(parent -> isVisible(raw(parent))).forEach(parent -> add("is " + parent.getTypeName()));
        for (Constructor<?> constructor : type.getDeclaredConstructors()) {
            if (isUsable(constructor)) {
                add(signature(constructor, Modifier.isAbstract(type.getModifiers()) ? "super" : "new"));
            }
        }
    }

    private void describeMembers() throws IllegalAccessException {
        List<Class<?>> owners = Stream.concat(Stream.of(type), supertypes(type).map(TypeFacts::raw))
                .filter(owner -> owner.getName().startsWith("io.varve."))
                .toList();
        Map<String, Method> nearest = new LinkedHashMap<>();
        for (Class<?> owner : owners) {
            for (Field field : owner.getDeclaredFields()) {
                if (isUsable(field)) {
                    add("field " + declaration(field));
                }
            }
            for (Method method : owner.getDeclaredMethods()) {
                boolean inherited = !owner.isInterface() || !Modifier.isStatic(method.getModifiers());
                if (isUsable(method) && (owner == type || inherited)) {
                    nearest.putIfAbsent(erased(method), method);
                }
            }
        }
        nearest.keySet().removeAll(OF_EVERY_OBJECT);
        nearest.values().forEach(this::describeMethod);
        if (extensible) {
            Stream.concat(nearest.values().stream(), Stream.of(type.getMethods()))
                    .filter(method -> Modifier.isAbstract(method.getModifiers()) && method.getDefaultValue() == null)
                    .map(TypeFacts::erased)
                    .filter(method -> !OF_EVERY_OBJECT.contains(method))
                    .forEach(method -> add(Api.DUTY + "implement " + method));
        }
    }

    private void describeMethod(Method method) {
        add(signature(method, method.getName()) + ": " + text(method.getAnnotatedReturnType()));
        if (extensible && !type.isInterface() && (method.getModifiers() & (Modifier.FINAL | Modifier.STATIC)) == 0) {
            add("overridable " + erased(method));
        }
    }

    private String kind() {
        if (type.isRecord()) {
            return Stream.of(type.getRecordComponents())
                    .map(RecordComponent::getName)
                    .collect(joining(", ", "record(", ")"));
        }
        if (type.isInterface()) {
            return type.isAnnotation() ? "annotation" : "interface";
        }
        return type.isEnum() ? "enum" : "class";
    }

    /** A constant's value counts, since the compiler copies it into its users. */
    private static String declaration(Field field) throws IllegalAccessException {
        int modifiers = field.getModifiers() & (Modifier.PROTECTED | Modifier.STATIC | Modifier.FINAL);
        String text =
                (Modifier.toString(modifiers) + " " + field.getName()).strip() + ": " + text(field.getAnnotatedType());
        if (Modifier.isStatic(modifiers)
                && Modifier.isFinal(modifiers)
                && (field.getType().isPrimitive() || field.getType() == String.class)) {
            field.setAccessible(true);
            return text + " = " + field.get(null);
        }
        return text;
    }

    private static String signature(Executable member, String name) {
        String modifiers = Modifier.toString(member.getModifiers() & (Modifier.PROTECTED | Modifier.STATIC));
        String arguments = Stream.of(member.getAnnotatedParameterTypes())
                .map(TypeFacts::text)
                .collect(joining(", "));
        String checked = Stream.of(member.getExceptionTypes())
                .filter(thrown -> !RuntimeException.class.isAssignableFrom(thrown))
                .map(thrown -> " throws " + thrown.getName())
                .sorted()
                .collect(joining());
        return "%s %s%s(%s)%s"
                .formatted(
                        modifiers,
                        name,
                        parameters(member.getTypeParameters()),
                        member.isVarArgs() ? arguments.replaceFirst("\\[]$", "...") : arguments,
                        checked)
                .strip();
    }

    private static String erased(Method method) {
        return Stream.of(method.getParameterTypes())
                .map(Class::getTypeName)
                .collect(joining(", ", method.getName() + "(", ")"));
    }

    private static String parameters(TypeVariable<?>[] variables) {
        return variables.length == 0
                ? ""
                : Stream.of(variables).map(TypeFacts::bounded).collect(joining(", ", "<", ">"));
    }

    private static String bounded(TypeVariable<?> variable) {
        String bounds =
                Stream.of(variable.getAnnotatedBounds()).map(TypeFacts::text).collect(joining(" & "));
        return bounds.equals("java.lang.Object") ? variable.getName() : variable.getName() + " extends " + bounds;
    }

    private static String text(AnnotatedType type) {
        return type.toString().replace("org.jspecify.annotations.Nullable()", "Nullable");
    }

    /** Classes come before interfaces, as they do when a call is resolved. */
    private static Stream<Type> supertypes(Class<?> type) {
        return Stream.concat(Stream.of(type.getGenericSuperclass()), Arrays.stream(type.getGenericInterfaces()))
                .filter(Objects::nonNull)
                .filter(parent -> !IMPLIED.contains(raw(parent)))
                .flatMap(parent -> Stream.concat(Stream.of(parent), supertypes(raw(parent))));
    }

    private static Class<?> raw(Type type) {
        return (Class<?>) (type instanceof ParameterizedType generic ? generic.getRawType() : type);
    }

    private static boolean isVisible(Class<?> type) {
        Class<?> outer = type.getDeclaringClass();
        return isOpen(type.getModifiers())
                && !(type.getPackageName() + ".").contains(".internal.")
                && (outer == null || isVisible(outer));
    }

    private boolean isUsable(Member member) {
        int modifiers = member.getModifiers();
        return !member.isSynthetic() && (extensible ? isOpen(modifiers) : Modifier.isPublic(modifiers));
    }

    private static boolean isOpen(int modifiers) {
        return Modifier.isPublic(modifiers) || Modifier.isProtected(modifiers);
    }

    private void add(String fact) {
        api.add(type.getName(), fact.replaceAll("\\bjava\\.lang\\.(?=[A-Z])", ""));
    }
}
