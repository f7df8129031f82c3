package io.varve.applications;

import static org.assertj.core.api.Assertions.assertThat;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.type.DataTypes;
import io.varve.junit.MovableClock;
import io.varve.junit.VarveExtension;
import io.varve.server.Server;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.springframework.ai.chat.memory.ChatMemory;
import org.springframework.ai.chat.memory.ChatMemoryRepository;
import org.springframework.ai.chat.memory.MessageWindowChatMemory;
import org.springframework.ai.chat.memory.repository.cassandra.CassandraChatMemoryRepository;
import org.springframework.ai.chat.memory.repository.cassandra.CassandraChatMemoryRepositoryConfig;
import org.springframework.ai.chat.messages.AssistantMessage;
import org.springframework.ai.chat.messages.Message;
import org.springframework.ai.chat.messages.UserMessage;
import org.springframework.ai.document.Document;
import org.springframework.ai.embedding.Embedding;
import org.springframework.ai.embedding.EmbeddingModel;
import org.springframework.ai.embedding.EmbeddingRequest;
import org.springframework.ai.embedding.EmbeddingResponse;
import org.springframework.ai.vectorstore.SearchRequest;
import org.springframework.ai.vectorstore.VectorStore;
import org.springframework.ai.vectorstore.cassandra.CassandraVectorStore;
import org.springframework.ai.vectorstore.cassandra.CassandraVectorStore.SchemaColumn;
import org.springframework.ai.vectorstore.cassandra.CassandraVectorStore.SchemaColumnTags;

/** Spring AI's vector store and chat memory, each of which creates its own schema. */
@Tag("slow")
@ExtendWith(VarveExtension.class)
class SpringAiTest {
    /** Counts a text's words in buckets, so that texts with the same words are near. */
    private static final class WordCounts implements EmbeddingModel {
        private static final int BUCKETS = 64;

        @Override
        public EmbeddingResponse call(EmbeddingRequest request) {
            List<String> texts = request.getInstructions();
            return new EmbeddingResponse(IntStream.range(0, texts.size())
                    .mapToObj(i -> new Embedding(count(texts.get(i)), i))
                    .toList());
        }

        @Override
        public float[] embed(Document document) {
            return count(document.getText());
        }

        private static float[] count(String text) {
            float[] counts = new float[BUCKETS];
            for (String word : text.split(" ", -1)) {
                counts[Math.floorMod(word.hashCode(), BUCKETS)]++;
            }
            return counts;
        }
    }

    private CqlSession session;

    @BeforeEach
    void connect(Server server) {
        session = CqlSession.builder()
                .addContactPoint(server.address())
                .withLocalDatacenter(Server.DATACENTER)
                .build();
    }

    @AfterEach
    void close() {
        session.close();
    }

    @Test
    void theVectorStoreFindsTheNearestDocumentsThatPassItsFilters() {
        VectorStore store = CassandraVectorStore.builder(new WordCounts())
                .session(session)
                .addMetadataColumns(
                        new SchemaColumn("year", DataTypes.INT, SchemaColumnTags.INDEXED),
                        new SchemaColumn("country", DataTypes.TEXT, SchemaColumnTags.INDEXED))
                .initializeSchema(true)
                .build();
        store.add(List.of(
                new Document("clay", "lake clay layers", Map.of("year", 1912, "country", "SE")),
                new Document("silt", "lake silt in summer", Map.of("year", 1940, "country", "SE")),
                new Document("ice", "ice cores from glaciers", Map.of("year", 1966, "country", "DK"))));

        SearchRequest nearest =
                SearchRequest.builder().query("lake clay layers").topK(2).build();
        List<Document> found = store.similaritySearch(nearest);
        assertThat(found).map(Document::getId).containsExactly("clay", "silt");
        assertThat(found.get(0).getScore()).isGreaterThan(0.999);
        assertThat(found.get(0).getMetadata()).containsEntry("year", 1912);
        assertThat(store.similaritySearch(SearchRequest.from(nearest)
                        .filterExpression("year > 1920 && country == 'SE'")
                        .build()))
                .map(Document::getId)
                .containsExactly("silt");

        store.delete(List.of("clay"));
        assertThat(store.similaritySearch(nearest)).map(Document::getId).containsExactly("silt", "ice");
    }

    @Test
    void theChatMemoryKeepsTheLatestMessagesUntilTheyExpire(MovableClock clock) {
        ChatMemoryRepository repository =
                CassandraChatMemoryRepository.create(CassandraChatMemoryRepositoryConfig.builder()
                        .withCqlSession(session)
                        .withTimeToLive(Duration.ofDays(1))
                        .build());
        ChatMemory memory = MessageWindowChatMemory.builder()
                .chatMemoryRepository(repository)
                .maxMessages(2)
                .build();
        memory.add("ann", List.of(new UserMessage("hello"), new AssistantMessage("hi")));
        memory.add("ann", new UserMessage("what is a varve?"));
        memory.add("bob", new UserMessage("good day"));

        assertThat(memory.get("ann")).map(Message::getText).containsExactly("hi", "what is a varve?");
        assertThat(repository.findConversationIds()).containsExactlyInAnyOrder("ann", "bob");
        memory.clear("bob");
        assertThat(memory.get("bob")).isEmpty();
        clock.advance(Duration.ofDays(2));
        assertThat(memory.get("ann")).isEmpty();
    }
}
