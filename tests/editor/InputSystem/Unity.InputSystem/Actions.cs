#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using UnityEngine.InputSystem.Utilities;

namespace UnityEngine.InputSystem
{
    public struct InputBinding
    {
        public string? name { get; set; }
        public string path { get; set; }
        public string effectivePath => path;
        public bool isComposite { get; set; }
        public bool isPartOfComposite { get; set; }
    }

    /// <summary>What an .inputactions file is imported as. Its maps are not read.</summary>
    public class InputActionAsset : ScriptableObject
    {
    }

    public sealed class InputActionMap
    {
        public InputActionMap(string name) => this.name = name;

        public string name { get; }
        public ReadOnlyArray<InputDevice>? devices { get; set; }

        internal List<InputAction> Actions { get; } = new List<InputAction>();

        public void Enable() => Actions.ForEach(action => action.Enable());

        public void Disable() => Actions.ForEach(action => action.Disable());
    }

    /// <summary>Every action behaves as one of the type Value with no interactions: the binding that is pushed furthest drives it.</summary>
    public sealed class InputAction
    {
        private Vector2 value;
        private InputControl? driver;

        public InputAction(string? name = null, string? binding = null)
        {
            this.name = name;
            if (binding != null)
                this.AddBinding(binding);
        }

        public event Action<CallbackContext>? started;
        public event Action<CallbackContext>? performed;
        public event Action<CallbackContext>? canceled;

        public string? name { get; }
        public InputActionMap? actionMap { get; internal set; }
        public ReadOnlyArray<InputBinding> bindings => new ReadOnlyArray<InputBinding>(Bindings.ToArray());
        public ReadOnlyArray<InputControl> controls => new ReadOnlyArray<InputControl>(Bindings.SelectMany(Resolve).ToArray());

        internal static List<InputAction> Enabled { get; } = new List<InputAction>();
        internal List<InputBinding> Bindings { get; } = new List<InputBinding>();

        public void Enable()
        {
            if (!Enabled.Contains(this))
                Enabled.Add(this);
        }

        public void Disable()
        {
            Enabled.Remove(this);
            Change(default, null);
        }

        public TValue ReadValue<TValue>() where TValue : struct => (TValue)(typeof(TValue) == typeof(float) ? value.x : (object)value);

        internal void CancelIfDrivenBy(InputDevice device)
        {
            if (driver?.device == device)
                Change(default, null);
        }

        internal void Follow()
        {
            (Vector2 reading, InputControl? control) = Strongest(Enumerable.Range(0, Bindings.Count).Where(index => !Bindings[index].isPartOfComposite).Select(ReadBinding));
            Change(reading, control);
        }

        private static (Vector2 Value, InputControl? Control) Strongest(IEnumerable<(Vector2 Value, InputControl? Control)> readings) =>
            readings.Where(each => each.Value.magnitude > 0).OrderByDescending(each => each.Value.magnitude).FirstOrDefault();

        private IEnumerable<InputControl> Resolve(InputBinding binding) =>
            (actionMap?.devices ?? InputSystem.devices).Select(device => InputControlPath.TryFindControl(device, binding.path)).OfType<InputControl>();

        private (Vector2 Value, InputControl? Control) ReadControls(IEnumerable<InputBinding> among) => Strongest(among.SelectMany(Resolve).Select(control =>
            (control is InputControl<float> axis ? new Vector2(axis.ReadValue(), 0) : ((InputControl<Vector2>)control).ReadValue(), (InputControl?)control)));

        private (Vector2 Value, InputControl? Control) ReadBinding(int index)
        {
            if (!Bindings[index].isComposite)
                return ReadControls(new[] { Bindings[index] });

            InputBinding[] parts = Bindings.Skip(index + 1).TakeWhile(each => each.isPartOfComposite).ToArray();
            float Part(string part) => ReadControls(parts.Where(each => part.Equals(each.name, StringComparison.OrdinalIgnoreCase))).Value.x;
            Vector2 reading = Bindings[index].path switch
            {
                "2DVector" => new Vector2(Part("right") - Part("left"), Part("up") - Part("down")).normalized,
                "1DAxis" => new Vector2(Part("positive") - Part("negative"), 0),
                "OneModifier" => new Vector2(Part("modifier") * Part("binding"), 0),
                var other => throw new NotSupportedException($"The stand-in has no composite {other}."),
            };
            return (reading, ReadControls(parts).Control);
        }

        private void Change(Vector2 reading, InputControl? control)
        {
            if (reading.Equals(value))
                return;

            var context = new CallbackContext { control = control ?? driver! };
            bool wasWaiting = driver == null;
            (value, driver) = (reading, control);
            if (wasWaiting)
                started?.Invoke(context);
            (control == null ? canceled : performed)?.Invoke(context);
        }

        public struct CallbackContext
        {
            public InputControl control { get; internal set; }
        }
    }

    public static class InputActionSetupExtensions
    {
        public static InputAction AddAction(this InputActionMap map, string name, string? binding = null)
        {
            map.Actions.Add(new InputAction(name, binding) { actionMap = map });
            return map.Actions.Last();
        }

        public static void AddBinding(this InputAction action, string path) => action.Bindings.Add(new InputBinding { path = path });

        public static CompositeSyntax AddCompositeBinding(this InputAction action, string composite)
        {
            action.Bindings.Add(new InputBinding { path = composite, isComposite = true });
            return new CompositeSyntax { Action = action };
        }

        public struct CompositeSyntax
        {
            internal InputAction Action { get; set; }

            public CompositeSyntax With(string name, string binding)
            {
                Action.Bindings.Add(new InputBinding { name = name, path = binding, isPartOfComposite = true });
                return this;
            }
        }
    }
}
