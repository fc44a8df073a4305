#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading;
using MCPForUnity.Editor.Helpers;
using UnityEditor;
using UnityEditor.SceneManagement;
using UnityEngine;
using UnityEngine.SceneManagement;
using Object = UnityEngine.Object;

namespace UnityMcpNative
{
    /// <summary>Makes a call one named undo step, which is rolled back completely if the call throws.</summary>
    internal sealed class Transaction
    {
        private const int MaxRemarks = 20;

        private static Transaction? innermost;

        private readonly Transaction? outer = innermost;
        private readonly int group;
        private readonly HashSet<Object> sceneObjects = new HashSet<Object>();
        private readonly HashSet<Scene> scenes = new HashSet<Scene>();
        private readonly List<Action> beforeUndo = new List<Action>();
        private readonly List<Action> afterUndo = new List<Action>();
        private readonly List<string> notUndoable = new List<string>();
        private readonly List<string> remarks = new List<string>();
        private bool hasChangedAssets;

        private Transaction(string undoName)
        {
            // Unity starts a new undo group at input events, but an Editor in the background gets none.
            Undo.FlushUndoRecordObjects();
            Undo.IncrementCurrentGroup();
            Undo.SetCurrentGroupName(UndoName = undoName);
            group = Undo.GetCurrentGroup();
        }

        /// <summary>
        /// Pass this name to the <see cref="Undo"/> methods that this class does not wrap. Their changes become
        /// part of the same step.
        /// </summary>
        public string UndoName { get; }

        /// <summary>
        /// Runs the change, and adds notes about it to the reply's message. A nested transaction becomes part of the outer one.
        /// </summary>
        public static SuccessResponse Run(string undoName, Func<Transaction, SuccessResponse> change)
        {
            if (innermost != null || !RunningStep.IsCaller || UndoHistory.IsInCall)
                return RunAsOneStep(undoName, change);

            // After an await the pump is not watching, so the step would count as the user's own.
            UndoHistory.BeginCall();
            try
            {
                return RunAsOneStep(undoName, change);
            }
            finally
            {
                UndoHistory.EndCall();
            }
        }

        private static SuccessResponse RunAsOneStep(string undoName, Func<Transaction, SuccessResponse> change)
        {
            if (innermost is null)
                OutsideChanges.RequireOpenPrefabUnchanged();

            var transaction = new Transaction(undoName);
            innermost = transaction;
            try
            {
                SuccessResponse reply = change(transaction);
                transaction.Commit();
                return new SuccessResponse(string.Join(" ", transaction.remarks.Distinct().Take(MaxRemarks).Concat(transaction.Notes()).Prepend(reply.Message)), reply.Data);
            }
            catch (Exception failure) when (failure is not ThreadAbortException)
            {
                transaction.RollBack(failure);
                throw;
            }
            finally
            {
                innermost = transaction.outer;
                Undo.IncrementCurrentGroup();
            }
        }

        /// <summary>
        /// Call this before changing an object. Changing its parent or adding a component needs a separate call
        /// to <see cref="Undo"/>.
        /// </summary>
        public void Record(Object target)
        {
            // RecordObject would stop watching at the next flush, which other Undo calls cause.
            Undo.RegisterCompleteObjectUndo(target, UndoName);
            Touch(target);
        }

        /// <summary>Call this as soon as the object exists. For a GameObject, it also covers the components and children.</summary>
        public void Created(Object target)
        {
            Undo.RegisterCreatedObjectUndo(target, UndoName);
            Touch(target);
            if (target is GameObject gameObject)
                Touch(gameObject.transform);
        }

        public void Destroy(Object target)
        {
            Touch(target);
            Undo.DestroyObjectImmediate(target);
        }

        /// <summary>Marks an object as changed when Undo has already recorded the change, for example after <c>Undo.AddComponent</c>.</summary>
        public void Touch(Object target)
        {
            if (Hierarchy.SceneOf(target) is { } scene)
            {
                sceneObjects.Add(target);
                scenes.Add(scene);
                return;
            }

            // The asset is marked now and not at the end, so that it is left clean if the call goes on to save it.
            EditorUtility.SetDirty(target);
            hasChangedAssets = true;
        }

        /// <summary>
        /// Registers an action that reverts what Undo cannot, such as a new file. The actions run in reverse
        /// order, after Undo has reverted its part.
        /// </summary>
        public void OnRollback(Action revert)
        {
            afterUndo.Add(revert);
            hasChangedAssets = true;
        }

        /// <summary>
        /// Works like <see cref="OnRollback"/>, but the action runs before Undo reverts its part. Use it for an action that may
        /// also write serialized data.
        /// </summary>
        public void BeforeRollback(Action revert) => beforeUndo.Add(revert);

        /// <summary>Adds a sentence to the reply's message.</summary>
        public void Note(string sentence) => remarks.Add(sentence);

        /// <param name="what">Completes "Undo does not take back …".</param>
        public void NotUndoable(string what)
        {
            if (!notUndoable.Contains(what))
                notUndoable.Add(what);
            hasChangedAssets = true;
        }

        /// <summary>Runs the actions in reverse order, and returns the messages of any exceptions that they threw.</summary>
        private static List<string> RunBackwards(List<Action> reverts)
        {
            var failures = new List<string>();
            for (int index = reverts.Count - 1; index >= 0; index--)
            {
                try
                {
                    reverts[index]();
                }
                catch (Exception failure) when (failure is not ThreadAbortException)
                {
                    failures.Add(failure.Message);
                }
            }

            return failures;
        }

        private void Commit()
        {
            foreach (Object changed in sceneObjects.Where(changed => changed != null))
            {
                if (Hierarchy.SceneOf(changed) is { } scene)
                    scenes.Add(scene);
                EditorUtility.SetDirty(changed);
                if (changed is GameObject or Component && PrefabUtility.IsPartOfPrefabInstance(changed))
                    PrefabUtility.RecordPrefabInstancePropertyModifications(changed);
            }

            scenes.RemoveWhere(scene => !scene.IsValid());
            if (!EditorApplication.isPlaying)
            {
                foreach (Scene scene in scenes)
                    EditorSceneManager.MarkSceneDirty(scene);
            }

            Undo.FlushUndoRecordObjects();
            Undo.CollapseUndoOperations(group);
            Undo.SetCurrentGroupName(UndoName);
            outer?.beforeUndo.AddRange(beforeUndo);
            outer?.afterUndo.AddRange(afterUndo);
        }

        private void RollBack(Exception cause)
        {
            List<string> failures = RunBackwards(beforeUndo);
            Undo.FlushUndoRecordObjects();
            Undo.RevertAllDownToGroup(group);
            failures.AddRange(RunBackwards(afterUndo));
            if (failures.Count > 0)
                throw new ToolException("rollback_failed", $"{cause.Message} Part of the change could not be taken back, so check it: {string.Join(" ", failures)}");
        }

        private IEnumerable<string> Notes()
        {
            if (scenes.Count > 0 || !hasChangedAssets)
            {
                PrefabStage? stage = PrefabStageUtility.GetCurrentPrefabStage();
                bool isInStage = stage != null && (scenes.Count == 0 || scenes.Contains(stage.scene));
                if (stage != null)
                    yield return isInStage ? $"This was in the open prefab {stage.assetPath}." : $"This was in a scene, not in the open prefab {stage.assetPath}.";
                if (EditorApplication.isPlaying && !isInStage)
                    yield return "The Editor is in Play mode: changes to scenes will not last when it stops.";
            }

            if (notUndoable.Count > 0)
                yield return $"Undo does not take back {string.Join(", or ", notUndoable)}.";
        }
    }
}
