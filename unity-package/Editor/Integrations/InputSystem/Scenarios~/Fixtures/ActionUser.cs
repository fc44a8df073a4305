#nullable enable
using UnityEngine;

/// <summary>Uses an actions asset in the ways that a PlayerInput and its receiver do.</summary>
public sealed class ActionUser : MonoBehaviour
{
    public Object? actions;
    public string m_DefaultControlScheme = "";
    public int grapples;

    public void OnGrapple() => grapples++;
}
