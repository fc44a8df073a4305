using UnityEngine;
using UnityEngine.UI;

/// <summary>Shows a score in a label, as the script behind a menu would.</summary>
public class SelftestScoreboard : MonoBehaviour
{
    public Text label;
    public int score;

    public void Begin() => Add(1);

    public void Add(int points) => label.text = "Score: " + (score += points);
}
