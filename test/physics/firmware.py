"""What a Waveshare base with the ROS firmware hears and says on its serial port."""
import collections
import json
import math
import random

from world import STEP  # which is also one pass of the firmware's main loop

BYTES_PER_SECOND = 11520
# Standard deviations in a spin, from owners' logs: g on each axis, then degrees a second of roll, pitch and yaw.
VIBRATION = (0.12, 0.12, 0.12, 9, 9, 2)
GYRO_BIAS, GYRO_SCALE = (0.2, -0.3, 0.7), 1.008


class Firmware:
    """Only raw PWM is modelled, which is all that tankd sends. The heartbeat simply cuts the power."""

    def __init__(self, chassis, speed_step, straight_vibration, seed):
        self.chassis, self.random = chassis, random.Random(seed)
        self.metres_per_count, self.straight_vibration = speed_step * STEP, straight_vibration
        self.pwm = (0, 0)
        self.heartbeat, self.fed = 3.0, 0.0
        self.streaming, self.interval, self.report_due = True, 0.05, 0.0
        self.imu_frozen, self.imu, self.imu_due = False, {}, 0.0
        self.volts, self.volts_due = 0.0, 0.0
        self.counts, self.speeds = self.count(), (0, 0)
        self.received = b""
        self.on_the_wire = collections.deque()  # lines, each with the time at which its last byte arrives

    def receive(self, data):
        *lines, self.received = (self.received + data).split(b"\n")
        for line in lines:
            try:
                self.obey(json.loads(line))
            except (ValueError, KeyError, TypeError):
                pass  # the firmware ignores bad lines

    def obey(self, order):
        match order["T"]:
            case 11:
                self.pwm, self.fed = (order["L"], order["R"]), self.chassis.time
            case 131:
                self.streaming = bool(order["cmd"])
            case 136:
                self.heartbeat = order["cmd"] / 1000
            case 142:
                self.interval = max(order["cmd"] / 1000, 0.012)

    def step(self):
        """Lets one pass of the main loop go by, and returns the bytes that have reached the host meanwhile."""
        if self.chassis.time - self.fed > self.heartbeat:
            self.pwm = (0, 0)
        self.chassis.step([max(-1, min(pwm / 255, 1)) for pwm in self.pwm])
        now = self.chassis.time
        self.measure(now)
        if self.streaming and now >= self.report_due:
            late = STEP if self.random.random() < 0.3 else 0
            self.report_due = now + self.interval + late - STEP / 2
            line = self.report()
            self.on_the_wire.append((now + len(line) / BYTES_PER_SECOND, line))
        if self.on_the_wire and self.on_the_wire[0][0] <= now:
            return self.on_the_wire.popleft()[1]
        return b""

    def count(self):
        return [round(travel / self.metres_per_count) for travel in self.chassis.travel]

    def measure(self, now):
        # A speed is the counts of one pass, so it comes in steps.
        counts = self.count()
        self.speeds = [(new - old) * self.metres_per_count / STEP for new, old in zip(counts, self.counts)]
        self.counts = counts
        if now >= self.imu_due and not self.imu_frozen:
            self.imu_due = max(self.imu_due, now - STEP) + self.random.uniform(0.070, 0.077)
            self.imu = self.sample_imu()
        if now >= self.volts_due:
            self.volts, self.volts_due = self.chassis.volts, now + 10

    def vibration(self):
        """The share of VIBRATION that the tracks make now. Round wheels make none, so the IMU has it added."""
        full = 0.1  # m/s between the tracks, or of the two together
        left, right = self.chassis.speeds
        turning = min(1, abs(right - left) / full)
        running = min(1, (abs(left) + abs(right)) / full)
        return max(turning, self.straight_vibration * running)

    def sample_imu(self):
        felt, share = self.chassis.felt.tolist(), self.vibration()
        accel = [value / 9.81 for value in felt[:3]]
        gyro = [math.degrees(value) * GYRO_SCALE + bias for value, bias in zip(felt[3:], GYRO_BIAS)]
        shaken = [self.random.gauss(value, share * size) for value, size in zip(accel + gyro, VIBRATION)]
        raw = [self.raw(g * 8192, noise=60) for g in shaken[:3]] + [self.raw(dps * 16.4, noise=3) for dps in shaken[3:]]
        return dict(zip(("ax", "ay", "az", "gx", "gy", "gz"), raw))

    def raw(self, counts, noise):
        return max(-32768, min(round(self.random.gauss(counts, noise)), 32767))

    def report(self):
        centimetres = [int(count * self.metres_per_count * 100) for count in self.counts]
        report = {
            "T": 1001, "L": round(self.speeds[0], 9), "R": round(self.speeds[1], 9),
            **self.imu, "mx": -90, "my": 210, "mz": 400,
            "odl": centimetres[0], "odr": centimetres[1], "v": int(self.volts * 100),
        }
        return json.dumps(report, separators=(",", ":")).encode() + b"\r\n"
