//! A reply that is stored as the messages of a chat, each with a `role` and a `content`.

use serde_json::Value;

/// The text of the model's last message, if `text` is a message or a list of them as JSON. It is
/// empty if the model has not spoken, since the prompt's own example is no answer.
pub(super) fn last_reply(text: &str) -> Option<String> {
    if !text.trim_start().starts_with(['[', '{']) || !text.contains("\"role\"") {
        return None;
    }
    let messages = match serde_json::from_str(text).ok()? {
        Value::Array(messages) => messages,
        message => vec![message],
    };
    if !messages.iter().all(|it| it["role"].is_string()) {
        return None;
    }
    let is_reply = |it: &&Value| it["role"] == "assistant" || it["role"] == "model";
    Some(
        match messages.iter().rfind(is_reply).map(|it| &it["content"]) {
            Some(Value::String(content)) => content.clone(),
            Some(Value::Array(parts)) => {
                parts.iter().filter_map(|it| it["text"].as_str()).collect()
            }
            _ => String::new(),
        },
    )
}
