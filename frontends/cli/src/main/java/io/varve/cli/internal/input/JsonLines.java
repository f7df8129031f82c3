package io.varve.cli.internal.input;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.io.JsonEOFException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import io.varve.cli.internal.input.Field.Form;
import io.varve.cli.internal.text.Failure;
import io.varve.cli.internal.text.Text;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.Reader;
import java.io.StringWriter;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import org.apache.commons.io.input.ProxyReader;
import org.jspecify.annotations.Nullable;

/** The objects in a file of JSON Lines, or in one array. A field that is an array or an object is given as its JSON. */
public final class JsonLines implements Lines {
    private static final Pattern START = Pattern.compile("\\s*+(\\{|\\[\\s*+[{\\[\\]])");
    private static final Pattern OBJECT_ON_A_LINE = Pattern.compile("\\s*+\\{[^\\r\\n]*}\\h*+(?:[\\r\\n]|\\z)");
    private static final Pattern INDEX = Pattern.compile("-?\\d++");
    private static final int READ_AHEAD_CHARS = 16 << 10;
    /**
     * The limit on a line bounds strings, and the types bound numbers. Python writes NaN without quotes, and people
     * leave comments and a last comma.
     */
    private static final JsonFactory FACTORY = JsonFactory.builder()
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxStringLength(Integer.MAX_VALUE)
                    .maxNameLength(Integer.MAX_VALUE)
                    .maxNumberLength(Integer.MAX_VALUE)
                    .build())
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
            .enable(JsonReadFeature.ALLOW_TRAILING_COMMA, JsonReadFeature.ALLOW_JAVA_COMMENTS)
            .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
            .build();

    private record Row(List<String> names, List<Field> fields) {}

    private final TextFile file;
    private final FileOptions options;
    private final boolean mayHoldColumns;
    /** A parser cannot go on after a mistake, so where bad lines are set aside, each line gets its own. */
    private final @Nullable BufferedReader byLine;

    private final Queue<Row> waiting = new ArrayDeque<>();
    private JsonParser parser;
    private long linesBeforeParser;
    private long lineChars;
    private long firstLine = 1;
    private boolean inObject;
    private Row row = new Row(List.of(), List.of());
    private String physicalLine = "";
    private @Nullable String fault;

    /** @param mayHoldColumns whether an object of objects can only be a data frame, since the key is no object */
    public JsonLines(TextFile file, FileOptions options, boolean mayHoldColumns) {
        this.file = file;
        this.options = options;
        this.mayHoldColumns = mayHoldColumns;
        file.requireDecoded(file.start().lines().findFirst().orElse("").replaceFirst("(?s)[{\\[].*", ""), 1);
        try {
            Reader text = limited(file.from(0));
            boolean isByLine = options.rejects != null
                    && OBJECT_ON_A_LINE.matcher(file.start()).lookingAt();
            byLine = isByLine ? new BufferedReader(text) : null;
            parser = isByLine ? FACTORY.createParser("") : FACTORY.createParser(text);
            linesBeforeParser = isByLine ? -1 : 0;
        } catch (IOException e) {
            throw file.unreadable(1, e);
        }
    }

    static boolean looksLike(TextFile file) {
        return START.matcher(file.start()).lookingAt();
    }

    @Override
    public boolean next() {
        lineChars = 0;
        fault = null;
        try {
            try {
                while (waiting.isEmpty() && (readObject() || readLine())) {
                    inObject = false;
                }
            } catch (JsonProcessingException e) {
                firstLine = inObject ? firstLine : lastLine();
                inObject = false;
                fault = explain(e);
            }
            if (fault != null && byLine == null) {
                throw failure(fault);
            } else if (fault != null) {
                parser = FACTORY.createParser("");
                return true;
            }
        } catch (IOException e) {
            throw file.unreadable(lastLine(), e);
        }
        boolean hasRow = !waiting.isEmpty();
        row = hasRow ? waiting.remove() : row;
        return hasRow;
    }

    @Override
    public void check() {
        if (fault != null || row.names.contains("")) {
            throw new Failure(Objects.requireNonNullElse(fault, "a field has an empty name"));
        }
    }

    @Override
    public List<String> names() {
        return row.names;
    }

    @Override
    public Field field(int index, boolean holdsText) {
        Field field = row.fields.get(index);
        return field.text().equals(options.nullText) ? Field.NULL : field;
    }

    @Override
    public Dialect dialect() {
        return options.dialect == Dialect.DSBULK ? Dialect.DSBULK : Dialect.JSON;
    }

    @Override
    public String heading() {
        return "";
    }

    @Override
    public String source() {
        if (fault != null) {
            return physicalLine + "\n";
        }
        var json = new StringJoiner(", ", "{", "}\n");
        for (int i = 0; i < row.names.size(); i++) {
            Field field = row.fields.get(i);
            String value = field.form() == Form.TEXT ? Text.json(field.text()) : field.text();
            json.add(Text.json(row.names.get(i)) + ": " + (field.form() == Form.NULL ? "null" : value));
        }
        return json.toString();
    }

    @Override
    public Failure failure(String cause) {
        return new Failure(file.name(), firstLine, cause);
    }

    private long lastLine() {
        return Math.max(0, linesBeforeParser) + parser.currentLocation().getLineNr();
    }

    private boolean readLine() throws IOException {
        String next = byLine == null ? null : byLine.readLine();
        if (next != null) {
            physicalLine = next;
            linesBeforeParser++;
            lineChars = 0;
            parser = FACTORY.createParser(next);
        }
        return next != null;
    }

    private boolean readObject() throws IOException {
        JsonToken token = parser.nextToken();
        while (token == JsonToken.END_ARRAY
                || (token == JsonToken.START_ARRAY
                        && parser.getParsingContext().getParent().inRoot())) {
            token = parser.nextToken();
        }
        if (token == null) {
            return false;
        } else if (token != JsonToken.START_OBJECT) {
            throw new JsonParseException(
                    parser,
                    "it has " + Text.quote(parser.getText()) + " where an object with a row's fields should start");
        }
        firstLine = lastLine();
        inObject = true;
        Row object = members(parser);
        if (!mayHoldColumns || !parser.getParsingContext().inRoot() || !addColumns(object)) {
            waiting.add(object);
        }
        return true;
    }

    /** By default pandas writes one object, with an object for each column that maps the index to a value. */
    private boolean addColumns(Row object) throws IOException {
        List<Row> columns = new ArrayList<>();
        for (Field field : object.fields) {
            if (field.form() != Form.STRUCTURE || !field.text().startsWith("{")) {
                return false;
            }
            try (JsonParser column = FACTORY.createParser(field.text())) {
                column.nextToken();
                columns.add(members(column));
            }
        }
        List<String> index = columns.isEmpty() ? List.of() : columns.get(0).names;
        // Labels may be data, so they are left out only on request.
        if (columns.isEmpty()
                || (options.dialect != Dialect.PANDAS && !index.stream().allMatch(INDEX.asMatchPredicate()))
                || !columns.stream().allMatch(column -> column.names.equals(index))) {
            return false;
        }
        for (int i = 0; i < index.size(); i++) {
            int at = i;
            waiting.add(new Row(
                    object.names,
                    columns.stream().map(column -> column.fields.get(at)).toList()));
        }
        return true;
    }

    private Row members(JsonParser in) throws IOException {
        var object = new Row(new ArrayList<>(), new ArrayList<>());
        for (String name = in.nextFieldName(); name != null; name = in.nextFieldName()) {
            JsonToken token = in.nextToken();
            Field field = token.isStructStart()
                    ? new Field(structure(in), Form.STRUCTURE)
                    : token == JsonToken.VALUE_NULL
                            ? Field.NULL
                            : new Field(in.getText(), token.isNumeric() ? Form.NUMBER : Form.TEXT);
            if (!TextFile.isDecoded(name) || !TextFile.isDecoded(field.text())) {
                file.requireDecoded((name + field.text()).replace('\n', ' ').replace('\r', ' '), lastLine());
            }
            object.names.add(name);
            object.fields.add(field);
        }
        return object;
    }

    /** Copies numbers as they are spelled, since a detour through a double would round them. */
    private static String structure(JsonParser in) throws IOException {
        var json = new StringWriter();
        try (var out = FACTORY.createGenerator(json)) {
            for (int depth = 0; ; in.nextToken()) {
                JsonToken token = in.currentToken();
                if (token.isNumeric()) {
                    out.writeNumber(in.getText());
                } else {
                    out.copyCurrentEvent(in);
                }
                depth += token.isStructStart() ? 1 : token.isStructEnd() ? -1 : 0;
                if (depth == 0) {
                    break;
                }
            }
        }
        return json.toString();
    }

    private Reader limited(Reader text) {
        return new ProxyReader(text) {
            @Override
            protected void afterRead(int count) {
                lineChars += Math.max(0, count);
                if (lineChars > (long) options.maxLineChars() + READ_AHEAD_CHARS) {
                    throw failure(TextFile.tooLong(options.maxLineChars()));
                }
            }
        };
    }

    private String explain(JsonProcessingException e) {
        if (e instanceof JsonEOFException) {
            return (byLine == null ? "the file" : "it") + " ends in the middle of its JSON";
        }
        return "it is not JSON" + (lastLine() == firstLine ? "" : " on line " + lastLine()) + ": "
                + e.getOriginalMessage();
    }
}
