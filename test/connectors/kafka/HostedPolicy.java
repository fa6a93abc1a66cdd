import java.util.Map;
import org.apache.kafka.common.errors.PolicyViolationException;
import org.apache.kafka.server.policy.AlterConfigPolicy;
import org.apache.kafka.server.policy.CreateTopicPolicy;

/** Caps a topic's message size as Confluent Cloud does, and is stricter with some names. */
public class HostedPolicy implements CreateTopicPolicy, AlterConfigPolicy {
  public void validate(CreateTopicPolicy.RequestMetadata request) {
    check(request.topic(), request.configs());
  }

  public void validate(AlterConfigPolicy.RequestMetadata request) {
    check(request.resource().name(), request.configs());
  }

  private void check(String topic, Map<String, String> configs) {
    long size = Long.parseLong(configs.getOrDefault("max.message.bytes", "0"));
    if (size > (topic.startsWith("small.") ? 2097152 : 8388608)) throw new PolicyViolationException("Too large");
    if (topic.equals("brief.erasures") && "-1".equals(configs.get("retention.ms")))
      throw new PolicyViolationException("Too long");
  }

  public void configure(Map<String, ?> settings) {}

  public void close() {}
}
