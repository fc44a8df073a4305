#nullable enable
using UnityEngine;

namespace SelftestFixtures
{
    /// <summary>Has what a clip can animate in a script, and a method for an event.</summary>
    public class SelftestLamp : MonoBehaviour
    {
        public float glow;
        public Material? shade;

        public void Flash(float strength) => glow = strength;
    }
}
