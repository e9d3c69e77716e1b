"""The tank's body, moved by MuJoCo. Skid, slip, rocking and tipping all come from the engine's contacts."""
import math

import mujoco

from world import EMF, OHMS, RADIUS

PACK_VOLTS, PACK_OHMS = 11.7, 0.25


class Chassis:
    """Its attributes are the truth, in SI units, with x ahead at the start and angles anticlockwise."""

    def __init__(self, description):
        self.model = mujoco.MjModel.from_xml_string(description)
        self.data = mujoco.MjData(self.model)
        mujoco.mj_step(self.model, self.data, 250)  # it settles on its springs
        self.hull = self.data.body("hull")
        self.hull_shape = self.model.geom("hull").id
        self.felt = self.data.sensordata.copy()  # the accelerometer's three axes, then the gyro's
        self.heading, self.speeds = 0.0, (0.0, 0.0)
        self.first_contact = None  # when the hull first touched anything
        self.hand = None
        self.step((0, 0))

    def step(self, duties):
        """Lets one step pass, with a duty from -1 to 1 on each motor. A duty of 0 brakes."""
        self.volts = self.supply(duties)
        self.data.ctrl = [duty * self.volts for duty in duties]
        if self.hand:
            self.hand()
        mujoco.mj_step(self.model, self.data)
        self.felt += (self.data.sensordata - self.felt) * 0.3  # the IMU's low-pass filter, of about 30 Hz
        self.time = self.data.time
        self.speeds = (self.data.ten_velocity * RADIUS).tolist()
        self.travel = (self.data.ten_length * RADIUS).tolist()
        self.x, self.y, self.z = self.data.qpos[:3].tolist()
        axes = self.hull.xmat
        self.heading += math.remainder(math.atan2(axes[3], axes[0]) - self.heading, math.tau)
        if self.first_contact is None and self.hull_shape in self.data.contact.geom:
            self.first_contact = self.time

    def supply(self, duties):
        """The battery's voltage under the motors' load."""
        sag = PACK_OHMS / OHMS
        back_emf = sum(duty * emf * speed / RADIUS for duty, emf, speed in zip(duties, EMF, self.speeds))
        return (PACK_VOLTS + sag * back_emf) / (1 + sag * sum(duty * duty for duty in duties))

    def turn_by_hand(self, angle, seconds):
        """A hand begins to turn the hull flat on the floor. It lets go 0.2 s after it has finished."""
        data = self.data
        began, place, facing = data.time, data.qpos[:3].copy(), data.qpos[3:7].copy()

        def hand():
            share = (1 - math.cos(math.pi * min(1, (data.time - began) / seconds))) / 2
            data.mocap_pos[0], data.mocap_quat[0] = place, facing
            mujoco.mju_quatIntegrate(data.mocap_quat[0], [0, 0, angle], share)
            holding = data.time < began + seconds + 0.2
            data.eq_active[0] = holding
            if not holding:
                self.hand = None

        self.hand = hand
