#!/usr/bin/env bash
# make_seeds.sh FFTPIPE FOLDER writes a folder of small inputs for each fuzzer.
set -euo pipefail
fftpipe=$(realpath "$1")
mkdir -p "$2"/{audio,list,npy,parameters,stream,tar,text}
cd "$2"

ffmpeg -nostdin -v error -y -f lavfi -i sine=r=8000:d=0.05 audio/a.{wav,w64,aiff,caf,au,flac,ogg,opus,mp3,aac,ts} \
    -c:a adpcm_ms audio/adpcm.wav -c:a pcm_mulaw audio/mulaw.au -rf64 always -c:a pcm_s24le audio/rf64.wav
# Silence is small, and yet long enough for several ranges.
ffmpeg -nostdin -v error -y -f lavfi -i anullsrc=r=48000:cl=5.1:d=4.2 audio/long.{flac,ogg,opus} -b:a 32k audio/long.mp3
cat audio/a.wav audio/a.aiff audio/a.flac >audio/joined

printf 'time (s);volts\n0,0;1,5\n0,1;-2\n0,2;4e-1\n0,3;0\n' >text/scope.csv
"$fftpipe" fft text/scope.csv -o text/spectrum.csv
"$fftpipe" fft text/scope.csv -o a.npy
# The fuzzers add the signatures themselves.
tail -c +7 a.npy >npy/a
"$fftpipe" fft text/scope.csv -p | tail -c +9 >stream/a
mv a.npy.json parameters/

echo '{"id": "s/u1", "audio_filepath": "a.wav", "offset": "0.5", "duration": 1.5, "text": ["a"]}' >list/nemo
printf 'rec a b.wav\r\nother\tb.flac\n' >list/kaldi
tar --format=pax --blocking-factor=1 -cf tar/pax text/scope.csv list
tar --format=gnu -czf tar/gzipped text/scope.csv list
