#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using UnityEngine.InputSystem.Controls;
using UnityEngine.InputSystem.LowLevel;

namespace UnityEngine.InputSystem
{
    public abstract class InputControl
    {
        private readonly List<InputControl> parts = new List<InputControl>();

        public string name { get; internal set; } = "";
        public InputControl? parent { get; private set; }
        public InputDevice device => parent?.device ?? (InputDevice)this;
        public InputStateBlock stateBlock { get; internal set; } = new InputStateBlock { sizeInBits = 32 };

        internal IEnumerable<InputControl> Parts => parts;

        public InputControl? TryGetChildControl(string path) => path.Split('/')
            .Aggregate((InputControl?)this, (control, part) => control?.parts.Find(child => child.name.Equals(part, StringComparison.OrdinalIgnoreCase)));

        internal T Add<T>(string childName, T child) where T : InputControl
        {
            (child.name, child.parent) = (childName, this);
            parts.Add(child);
            return child;
        }

        internal ButtonControl AddBit(string childName) => Add(childName, new ButtonControl { stateBlock = new InputStateBlock { sizeInBits = 1 } });
    }

    public abstract class InputControl<TValue> : InputControl where TValue : struct
    {
        public TValue ReadValue() => ReadUnprocessedValue();

        public TValue ReadUnprocessedValue() => Read(device.State);

        internal abstract TValue Read(Dictionary<InputControl, float> state);
    }

    public static class InputControlExtensions
    {
        public static void WriteValueIntoEvent<TValue>(this InputControl<TValue> control, TValue value, InputEventPtr eventPtr) where TValue : struct
        {
            float number = (float)(object)value;
            eventPtr.State[control] = control.stateBlock.sizeInBits > 1 ? number : number >= 0.5f ? 1 : 0;
        }
    }

    /// <summary>Knows only paths such as "&lt;Gamepad&gt;/dpad/up".</summary>
    public static class InputControlPath
    {
        public static string? TryGetDeviceLayout(string path) => path.StartsWith('<') ? path.Substring(1, path.IndexOf('>') - 1) : null;

        public static InputControl? TryFindControl(InputControl control, string path, int indexInPath = 0)
        {
            string? layout = TryGetDeviceLayout(path);
            bool fits = layout == control.GetType().Name || layout == control.GetType().BaseType!.Name;
            return fits ? control.TryGetChildControl(path.Substring(path.IndexOf('/') + 1)) : null;
        }
    }
}

namespace UnityEngine.InputSystem.Controls
{
    public class AxisControl : InputControl<float>
    {
        /// <summary>Is set for a control that has no state of its own.</summary>
        internal Func<Dictionary<InputControl, float>, float>? Derive { get; set; }

        internal override float Read(Dictionary<InputControl, float> state) => Derive?.Invoke(state) ?? (state.TryGetValue(this, out float value) ? value : 0);
    }

    public class ButtonControl : AxisControl
    {
        public bool isPressed => ReadValue() >= 0.5f;
        public bool wasPressedThisFrame => isPressed && Read(device.PreviousState) < 0.5f;
        public bool wasReleasedThisFrame => !isPressed && Read(device.PreviousState) >= 0.5f;
    }

    public class KeyControl : ButtonControl { }

    public class AnyKeyControl : ButtonControl { }

    public class IntegerControl : InputControl<int>
    {
        internal override int Read(Dictionary<InputControl, float> state) => state.TryGetValue(this, out float value) ? (int)value : 0;
    }

    public class TouchPhaseControl : InputControl<TouchPhase>
    {
        internal override TouchPhase Read(Dictionary<InputControl, float> state) => state.TryGetValue(this, out float value) ? (TouchPhase)(int)value : TouchPhase.None;
    }

    public class Vector2Control : InputControl<Vector2>
    {
        public Vector2Control() => (x, y) = (Add("x", new AxisControl()), Add("y", new AxisControl()));

        public AxisControl x { get; }
        public AxisControl y { get; }

        internal override Vector2 Read(Dictionary<InputControl, float> state) => new Vector2(x.Read(state), y.Read(state));
    }

    public class StickControl : Vector2Control
    {
        public StickControl()
        {
            foreach ((string side, AxisControl axis, int sign) in new[] { ("up", y, 1), ("down", y, -1), ("left", x, -1), ("right", x, 1) })
                Add(side, new ButtonControl { Derive = state => Mathf.Clamp01(axis.Read(state) * sign) });
        }
    }

    public class DpadControl : Vector2Control
    {
        public DpadControl()
        {
            (up, down, left, right) = (AddBit("up"), AddBit("down"), AddBit("left"), AddBit("right"));
            x.Derive = state => Read(state).x;
            y.Derive = state => Read(state).y;
        }

        public ButtonControl up { get; }
        public ButtonControl down { get; }
        public ButtonControl left { get; }
        public ButtonControl right { get; }

        internal override Vector2 Read(Dictionary<InputControl, float> state) =>
            new Vector2(right.Read(state) - left.Read(state), up.Read(state) - down.Read(state)).normalized;
    }

    public class TouchControl : InputControl
    {
        public TouchControl() =>
            (touchId, phase, position) = (Add("touchId", new IntegerControl()), Add("phase", new TouchPhaseControl()), Add("position", new Vector2Control()));

        public IntegerControl touchId { get; }
        public TouchPhaseControl phase { get; }
        public Vector2Control position { get; }
        public bool isInProgress => phase.ReadValue() is TouchPhase.Began or TouchPhase.Moved;
    }
}
