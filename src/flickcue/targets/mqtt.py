"""An MQTT broker, with discovery for Home Assistant."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from queue import Empty, SimpleQueue
from typing import TYPE_CHECKING, Any

from pydantic import Field

from flickcue.targets.base import TIMEOUT_SECONDS, Command, Host, Login, Port, Send, Template, slug

if TYPE_CHECKING:
    from paho.mqtt.client import Client

TOPIC = r"^[^+#\x00]+$"


class Mqtt(Login):
    title = "MQTT and Home Assistant"
    send_help = "The message. Leave it empty to send the gesture and its confidence as JSON."
    examples = ("TOGGLE", "{gesture}", '{"state": "ON"}')
    extra = ("paho", "mqtt")
    announces_gestures = True

    host: Host = "127.0.0.1"
    port: Port = 1883
    topic: Template = Field("flickcue/gesture", title="Topic", pattern=TOPIC)
    tls: bool = False
    home_assistant: bool = True
    device: str = Field("flickcue", pattern=r"^[a-zA-Z0-9_-]+$")
    discovery_prefix: str = Field("homeassistant", pattern=TOPIC)

    @contextmanager
    def connect(self, gestures: Sequence[str]) -> Iterator[Send]:
        client = self._client()
        answers: SimpleQueue[Any] = SimpleQueue()

        def connected(_client: object, _data: object, _flags: object, reason: Any, _properties: object) -> None:
            if self.home_assistant and not reason.is_failure:
                client.subscribe(f"{self.discovery_prefix}/status")
                self._announce(client, gestures)
            if answers.empty():
                answers.put(reason)

        client.on_connect = connected  # paho calls it again each time it has reconnected by itself
        client.on_message = lambda *_: self._announce(client, gestures)  # Home Assistant has restarted
        client.connect(self.host, self.port, keepalive=15)
        client.loop_start()
        try:
            _await_welcome(answers)
            yield lambda command: self._send(client, command)
        finally:
            if self.home_assistant:
                client.publish(self._own_topic("status"), "offline", retain=True)
            client.disconnect()
            client.loop_stop()
            client.on_connect = client.on_message = None  # paho closes its last sockets once nothing refers to it

    def _client(self) -> "Client":
        from paho.mqtt.client import Client
        from paho.mqtt.enums import CallbackAPIVersion

        client = Client(CallbackAPIVersion.VERSION2)
        client.connect_timeout = TIMEOUT_SECONDS
        client.reconnect_delay_set(1, 2)
        if self.username:
            client.username_pw_set(self.username, self.secret())
        if self.tls:
            client.tls_set()
        if self.home_assistant:
            client.will_set(self._own_topic("status"), "offline", retain=True)
        return client

    def _own_topic(self, leaf: str) -> str:
        return f"flickcue/{self.device}/{leaf}"

    def _announce(self, client: "Client", gestures: Sequence[str]) -> None:
        entity = {
            "name": "Gesture",
            "unique_id": f"{self.device}_gesture",
            "state_topic": self._own_topic("event"),
            "availability_topic": self._own_topic("status"),
            "event_types": list(gestures),
            "device": {"identifiers": [self.device], "name": self.device},
        }
        client.publish(f"{self.discovery_prefix}/event/{self.device}/gesture/config", json.dumps(entity), retain=True)
        client.publish(self._own_topic("status"), "online", retain=True)

    def _send(self, client: "Client", command: Command) -> None:
        # At most once: with a higher quality of service paho would keep the message and deliver it late.
        topic = command.fill(self.topic, slug)
        if not client.is_connected() or client.publish(topic, command.payload(command.send)).rc:
            raise ConnectionError("the broker has gone")
        if self.home_assistant:
            event = {"event_type": command.gesture, "confidence": round(command.confidence, 3)}
            client.publish(self._own_topic("event"), json.dumps(event))


def _await_welcome(answers: SimpleQueue[Any]) -> None:
    try:
        reason = answers.get(timeout=TIMEOUT_SECONDS)
    except Empty:
        raise TimeoutError("the broker does not answer") from None
    if reason.is_failure:
        raise ConnectionRefusedError(f"the broker answered: {reason}")
