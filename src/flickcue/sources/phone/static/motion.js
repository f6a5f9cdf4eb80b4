// The phone's accelerometer and gyroscope, the same way up on every make.

const WAIT_MS = 2500;

// An iPad calls itself a Mac. That requestPermission exists says nothing: Chrome has it too.
const apple = /iPhone|iPad|iPod/.test(navigator.userAgent) || (/Mac/.test(navigator.userAgent) && navigator.maxTouchPoints > 1);
const sign = apple ? -1 : 1;

// Must be the first thing that a tap does, or iOS refuses to ask.
export async function allowed() {
  const answer = await window.DeviceMotionEvent?.requestPermission?.().catch(() => "denied");
  return answer === undefined || answer === "granted";
}

function sampleOf({ timeStamp, accelerationIncludingGravity: push, rotationRate: turn }) {
  const accel = [push?.x, push?.y, push?.z];
  const gyro = [turn?.alpha, turn?.beta, turn?.gamma]; // about x, y and z, unlike the angles of the same names
  if (!accel.every(Number.isFinite)) return null;
  return { timeStamp, accel: accel.map((value) => sign * value), gyro: gyro.every(Number.isFinite) ? gyro : null };
}

// Whether samples come. With no sensor there is a single event, full of nulls.
export function works() {
  return new Promise((resolve) => {
    const check = (event) => sampleOf(event) && finish(true);
    const finish = (outcome) => resolve(outcome, removeEventListener("devicemotion", check));
    addEventListener("devicemotion", check);
    setTimeout(finish, WAIT_MS, false);
  });
}

export function follow(onSample, signal) {
  const pass = (event) => {
    const sample = sampleOf(event);
    if (sample) onSample(sample);
  };
  addEventListener("devicemotion", pass, { signal });
}
