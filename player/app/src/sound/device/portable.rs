//! Plays through `cpal`, on every system but Linux.

use std::error::Error;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};
use cpal::{ErrorKind, FromSample, SampleFormat, SizedSample};

use super::Link;
use super::mixer::Mixer;

/// How often to check whether the speaker was dropped, and so release the device.
const CHECK_PAUSE: Duration = Duration::from_millis(250);

/// Plays until the speaker is dropped or the device fails.
pub fn play(link: &Link, mixer_at: impl FnOnce(u32) -> Mixer) -> Result<(), Box<dyn Error>> {
    let device = cpal::default_host()
        .default_output_device()
        .ok_or("there is no sound device")?;
    let preferred = device.default_output_config()?;
    let play_as = match preferred.sample_format() {
        SampleFormat::I16 => play_as::<i16>,
        SampleFormat::I32 => play_as::<i32>,
        _ => play_as::<f32>,
    };
    let config: cpal::StreamConfig = preferred.into();
    let mixer = mixer_at(config.sample_rate);
    play_as(link, &device, config, mixer)
}

fn play_as<Sample: SizedSample + FromSample<f32>>(
    link: &Link,
    device: &cpal::Device,
    config: cpal::StreamConfig,
    mut mixer: Mixer,
) -> Result<(), Box<dyn Error>> {
    let channels = usize::from(config.channels).max(1);
    let stream_link = link.clone();
    let (report, failures) = mpsc::sync_channel(1);
    let stream = device.build_output_stream(
        config,
        move |samples: &mut [Sample], _: &cpal::OutputCallbackInfo| {
            stream_link.update(&mut mixer);
            for frame in samples.chunks_mut(channels) {
                write_frame(frame, mixer.next_frame());
            }
        },
        move |error: cpal::Error| {
            let plays_on = matches!(
                error.kind(),
                ErrorKind::DeviceChanged | ErrorKind::Xrun | ErrorKind::RealtimeDenied
            );
            if !plays_on {
                // The first failure is enough to reopen the device.
                let _ = report.try_send(error);
            }
        },
        None,
    )?;
    stream.play()?;
    while link.is_open() {
        match failures.recv_timeout(CHECK_PAUSE) {
            Ok(error) => return Err(error.into()),
            Err(RecvTimeoutError::Disconnected) => return Err("the device is gone".into()),
            Err(RecvTimeoutError::Timeout) => {}
        }
    }
    Ok(())
}

fn write_frame<Sample: SizedSample + FromSample<f32>>(
    frame: &mut [Sample],
    [left, right]: super::Frame,
) {
    match frame {
        [first, second, surround @ ..] => {
            *first = Sample::from_sample(left);
            *second = Sample::from_sample(right);
            surround.fill(Sample::EQUILIBRIUM);
        }
        mono => mono.fill(Sample::from_sample((left + right) / 2.0)),
    }
}
