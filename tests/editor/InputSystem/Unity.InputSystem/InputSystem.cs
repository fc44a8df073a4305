#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using UnityEditor;
using UnityEngine.InputSystem.LowLevel;
using UnityEngine.InputSystem.Users;
using UnityEngine.InputSystem.Utilities;
using UnityEngine.LowLevel;
using UnityEngine.PlayerLoop;
using LowLevelLoop = UnityEngine.LowLevel.PlayerLoop;

namespace UnityEngine.InputSystem
{
    public class InputSettings
    {
        public enum UpdateMode { ProcessEventsInDynamicUpdate = 1, ProcessEventsInFixedUpdate, ProcessEventsManually }

        public enum BackgroundBehavior { ResetAndDisableNonBackgroundDevices, ResetAndDisableAllDevices, IgnoreFocus }

        public enum EditorInputBehaviorInPlayMode { PointersAndKeyboardsRespectGameViewFocus, AllDevicesRespectGameViewFocus, AllDeviceInputAlwaysGoesToGameView }

        public enum ScrollDeltaBehavior { UniformAcrossAllPlatforms, KeepPlatformSpecificInputRange }

        public UpdateMode updateMode { get; set; } = UpdateMode.ProcessEventsInDynamicUpdate;
        public BackgroundBehavior backgroundBehavior { get; set; }
        public EditorInputBehaviorInPlayMode editorInputBehaviorInPlayMode { get; set; }
        public ScrollDeltaBehavior scrollDeltaBehavior { get; set; }
    }

    /// <summary>Follows the package's InputManager for a Game view that never has the focus. The machine has a keyboard and a mouse.</summary>
    public static partial class InputSystem
    {
        private static readonly List<InputEventPtr> Queue = new List<InputEventPtr>();

        public static event Action? onAfterUpdate;

        public static InputSettings settings { get; } = new InputSettings();
        public static ReadOnlyArray<InputDevice> devices => new ReadOnlyArray<InputDevice>(Devices.ToArray());

        /// <summary>The device that was used last comes last.</summary>
        internal static List<InputDevice> Devices { get; } = new List<InputDevice> { new Keyboard { native = true }, new Mouse { native = true } };

        private static bool IgnoresFocus => settings is
        {
            backgroundBehavior: InputSettings.BackgroundBehavior.IgnoreFocus,
            editorInputBehaviorInPlayMode: InputSettings.EditorInputBehaviorInPlayMode.AllDeviceInputAlwaysGoesToGameView,
        };

        private static InputUpdateType? latestPlayerUpdate;

        private static bool IsGamePlaying => EditorApplication.isPlaying && !EditorApplication.isPaused;

        public static TDevice AddDevice<TDevice>(string? name = null) where TDevice : InputDevice
        {
            var device = Activator.CreateInstance<TDevice>();
            device.name = name ?? typeof(TDevice).Name;
            device.IsDisabledInBackground = EditorApplication.isPlaying && Application.runInBackground && settings.backgroundBehavior != InputSettings.BackgroundBehavior.IgnoreFocus;
            Devices.Add(device);
            return device;
        }

        public static TDevice? GetDevice<TDevice>() where TDevice : InputDevice => Devices.OfType<TDevice>().LastOrDefault();

        public static void RemoveDevice(InputDevice device) => Devices.Remove(device);

        public static void DisableDevice(InputDevice device) => device.IsDisabled = true;

        public static void ResetDevice(InputDevice device)
        {
            device.PlayerState.Clear();
            foreach (InputAction action in ListEnabledActions())
                action.CancelIfDrivenBy(device);
        }

        public static void QueueEvent(InputEventPtr eventPtr) => Queue.Add(eventPtr);

        public static void QueueStateEvent<TState>(InputDevice device, TState state) where TState : struct, IInputStateTypeInfo =>
            QueueEvent(new InputEventPtr { Device = device, Touch = (TouchState)(object)state });

        public static List<InputAction> ListEnabledActions() => InputAction.Enabled.ToList();

        public static void Update() => Run(IsGamePlaying && IgnoresFocus ? InputUpdateType.Manual : InputUpdateType.Editor);

        internal static void MakeCurrent(InputDevice device)
        {
            if (Devices.Remove(device))
                Devices.Add(device);
        }

        /// <summary>Unity's own systems call the real package.</summary>
        [InitializeOnLoadMethod]
        private static void Install()
        {
            PlayerLoopSystem loop = LowLevelLoop.GetCurrentPlayerLoop();
            foreach (PlayerLoopSystem[] phase in loop.subSystemList!.Select(each => each.subSystemList).OfType<PlayerLoopSystem[]>())
            {
                for (int index = 0; index < phase.Length; index++)
                {
                    if (phase[index].type == typeof(PreUpdate.NewInputUpdate))
                        phase[index].updateDelegate = () => Run(InputUpdateType.Dynamic);
                    else if (phase[index].type == typeof(FixedUpdate.NewInputFixedUpdate))
                        phase[index].updateDelegate = () => Run(InputUpdateType.Fixed);
                }
            }
            int start = Array.FindIndex(loop.subSystemList!, phase => phase.type == typeof(Initialization));
            loop.subSystemList![start].subSystemList = (loop.subSystemList[start].subSystemList ?? Array.Empty<PlayerLoopSystem>())
                .Append(new PlayerLoopSystem { type = typeof(InputSystem), updateDelegate = RestorePlayerState }).ToArray();
            LowLevelLoop.SetPlayerLoop(loop);
            EditorApplication.update += () => Run(InputUpdateType.Editor);
            EditorApplication.playModeStateChanged += change =>
            {
                if (change != PlayModeStateChange.EnteredEditMode)
                    return;
                InputAction.Enabled.Clear();
                InputUser.Users.Clear();
            };
        }

        /// <summary>As InputManager.OnPlayerLoopInitialization does, so that FixedUpdate does not read the Editor's state.</summary>
        private static void RestorePlayerState()
        {
            if (IsGamePlaying && latestPlayerUpdate is { } latest)
                InputState.currentUpdateType = latest;
        }

        private static void Run(InputUpdateType type)
        {
            bool isEditor = type == InputUpdateType.Editor;
            InputUpdateType playerType = settings.updateMode switch
            {
                InputSettings.UpdateMode.ProcessEventsInFixedUpdate => InputUpdateType.Fixed,
                InputSettings.UpdateMode.ProcessEventsManually => InputUpdateType.Manual,
                _ => InputUpdateType.Dynamic,
            };
            if (!isEditor && (type != playerType || !IsGamePlaying))
                return;

            InputState.currentUpdateType = type;
            latestPlayerUpdate = isEditor ? latestPlayerUpdate : type;
            if (!isEditor)
                Devices.ForEach(device => device.BeginPlayerUpdate());
            foreach (InputEventPtr each in Queue.Where(queued => IsForEditor(queued.Device) == isEditor).ToArray())
            {
                Queue.Remove(each);
                if (!each.Device.added || each.Device.IsDisabled || each.Device.IsDisabledInBackground)
                    continue;
                each.Device.Apply(each);
                each.Device.MakeCurrent();
                if (!isEditor)
                    ListEnabledActions().ForEach(action => action.Follow());
            }
            if (!isEditor)
                ListEnabledActions().ForEach(action => action.Follow());
            if (!isEditor || !IsGamePlaying)
                onAfterUpdate?.Invoke();
        }

        private static bool IsForEditor(InputDevice device) => !IgnoresFocus && (!IsGamePlaying
            || settings.backgroundBehavior == InputSettings.BackgroundBehavior.ResetAndDisableAllDevices
            || settings.editorInputBehaviorInPlayMode switch
            {
                InputSettings.EditorInputBehaviorInPlayMode.AllDevicesRespectGameViewFocus => true,
                InputSettings.EditorInputBehaviorInPlayMode.PointersAndKeyboardsRespectGameViewFocus => device is Pointer or Keyboard,
                _ => false,
            });
    }
}
