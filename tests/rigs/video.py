import av


def playable_s(path):
    """How long an MP4 is, if it is H.264 that starts on a keyframe and decodes to its end."""
    with av.open(path) as container:
        stream = container.streams.video[0]
        frames = list(container.decode(stream))
        assert (stream.codec_context.name, frames[0].key_frame) == ("h264", True)
        assert frames[0].format.name in ("yuv420p", "yuvj420p")
        return frames[-1].time - frames[0].time
