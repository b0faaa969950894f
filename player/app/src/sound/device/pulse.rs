//! Plays through PulseAudio or PipeWire by speaking their protocol, so no system library is needed.

use std::error::Error;
use std::io::{BufReader, Read};
use std::os::unix::net::UnixStream;
use std::time::Duration;

use pulseaudio::protocol::{self, Command, stream};

use super::Link;
use super::mixer::Mixer;

const SAMPLE_RATE: u32 = 48_000;
const FRAME_BYTES: u32 = 2 * size_of::<f32>() as u32;
const MILLISECOND_BYTES: u32 = SAMPLE_RATE / 1000 * FRAME_BYTES;
const LATENCY_MILLISECONDS: u32 = 40;
/// Small refills keep the buffer nearly full, which guards against underruns on a busy processor.
const REFILL_MILLISECONDS: u32 = 8;
/// A server that requests no data for this long is hung or suspended, so the connection is reopened.
const TIMEOUT: Duration = Duration::from_secs(10);
/// Asks the server to choose a buffer size.
const SERVER_DEFAULT: u32 = u32::MAX;

/// Plays until the speaker is dropped or the server fails.
pub fn play(link: &Link, mixer_at: impl FnOnce(u32) -> Mixer) -> Result<(), Box<dyn Error>> {
    let mut server = Server::connect(link.title)?;
    let stream: protocol::CreatePlaybackStreamReply =
        server.ask(&Command::CreatePlaybackStream(stream_parameters()))?;
    let mut mixer = mixer_at(SAMPLE_RATE);
    let mut wanted_bytes = stream.requested_bytes;
    let mut bytes = Vec::new();
    while link.is_open() {
        link.update(&mut mixer);
        bytes.clear();
        for _ in 0..wanted_bytes / FRAME_BYTES {
            bytes.extend(mixer.next_frame().map(f32::to_le_bytes).as_flattened());
        }
        wanted_bytes %= FRAME_BYTES;
        if !bytes.is_empty() {
            protocol::write_memblock(server.socket.get_mut(), stream.channel, &bytes, 0)?;
        }
        wanted_bytes += server.wait_for_request()?;
    }
    Ok(())
}

fn stream_parameters() -> protocol::PlaybackStreamParams {
    let mut props = protocol::Props::new();
    props.set(protocol::Prop::MediaName, c"Game sound");
    props.set(protocol::Prop::MediaRole, c"game");
    protocol::PlaybackStreamParams {
        sample_spec: protocol::SampleSpec {
            format: protocol::SampleFormat::Float32Le,
            channels: 2,
            sample_rate: SAMPLE_RATE,
        },
        channel_map: protocol::ChannelMap::stereo(),
        buffer_attr: stream::BufferAttr {
            max_length: SERVER_DEFAULT,
            target_length: LATENCY_MILLISECONDS * MILLISECOND_BYTES,
            pre_buffering: SERVER_DEFAULT,
            minimum_request_length: REFILL_MILLISECONDS * MILLISECOND_BYTES,
            fragment_size: SERVER_DEFAULT,
        },
        flags: stream::StreamFlags {
            adjust_latency: true,
            ..Default::default()
        },
        props,
        ..Default::default()
    }
}

struct Server {
    socket: BufReader<UnixStream>,
    version: u16,
}

impl Server {
    fn connect(title: &str) -> Result<Self, Box<dyn Error>> {
        let path = pulseaudio::socket_path_from_env().ok_or("there is no sound server")?;
        let socket = UnixStream::connect(path)?;
        socket.set_read_timeout(Some(TIMEOUT))?;
        socket.set_write_timeout(Some(TIMEOUT))?;
        let mut server = Self {
            socket: BufReader::new(socket),
            version: protocol::MAX_VERSION,
        };
        // PipeWire has no cookie, and PulseAudio wants one of the right length even if it is blank.
        let cookie = pulseaudio::cookie_path_from_env()
            .and_then(|path| std::fs::read(path).ok())
            .unwrap_or_else(|| vec![0; 256]);
        let welcome: protocol::AuthReply = server.ask(&Command::Auth(protocol::AuthParams {
            version: protocol::MAX_VERSION,
            supports_shm: false,
            supports_memfd: false,
            cookie,
        }))?;
        server.version = server.version.min(welcome.version);
        let mut props = protocol::Props::new();
        props.set(
            protocol::Prop::ApplicationName,
            std::ffi::CString::new(title)?,
        );
        server.ask::<protocol::SetClientNameReply>(&Command::SetClientName(props))?;
        Ok(server)
    }

    fn ask<Reply: protocol::CommandReply>(
        &mut self,
        command: &Command,
    ) -> Result<Reply, protocol::ProtocolError> {
        // Only one command is in flight at a time, so all can use sequence number 0.
        protocol::write_command_message(self.socket.get_mut(), 0, command, self.version)?;
        Ok(protocol::read_reply_message(&mut self.socket, self.version)?.1)
    }

    /// Waits for the server to request data, and returns how many bytes it wants.
    fn wait_for_request(&mut self) -> Result<u32, Box<dyn Error>> {
        let mut message = Vec::new();
        loop {
            // Each message is read whole, so that one the crate cannot parse does not derail the rest.
            let length = protocol::read_descriptor(&mut self.socket)?.length;
            message.clear();
            (&mut self.socket)
                .take(length.into())
                .read_to_end(&mut message)?;
            match Command::read_tag_prefixed(&mut message.as_slice(), self.version) {
                Ok((_, Command::Request(request))) => return Ok(request.length),
                Ok((_, Command::PlaybackStreamKilled(_))) => {
                    return Err("the device is gone".into());
                }
                _ => {}
            }
        }
    }
}
