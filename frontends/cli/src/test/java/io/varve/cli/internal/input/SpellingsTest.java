package io.varve.cli.internal.input;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine;

class SpellingsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            2001-02-14T06:04:00                | 2001-02-14T06:04:00Z     |
            2001/2/14 6:04:00,5 +0100          | 2001-02-14T05:04:00.500Z |
            14.02.2001 06:04                   | 2001-02-14T06:04:00Z     |
            2/14/2001 12:04 AM                 | 2001-02-14T00:04:00Z     |
            February 14th, 2001 at 6:04 p.m.   | 2001-02-14T18:04:00Z     |
            Wed, 14 Feb 2001 06:04:00 GMT      | 2001-02-14T06:04:00Z     |
            2001年2月14日                        | 2001-02-14T00:00:00Z     |
            20010214T060400Z                   | 2001-02-14T06:04:00Z     | --zone=+02:00
            2001-07-01 12:00                   | 2001-07-01T10:00:00Z     | --zone=Europe/Oslo
            02/02/2001                         | 2001-02-02T00:00:00Z     |
            01/02/2001                         | 2001-02-01T00:00:00Z     | --dates=dmy
            14-Feb-55                          | 1955-02-14T00:00:00Z     | --first-year=1950
            01/02/03                           | 2001-02-03T00:00:00Z     | --first-year=1950 --dates=ymd
            1700000000123                      | 2023-11-14T22:13:20.123Z |
            982130640                          | 2001-02-14T06:04:00Z     | --epoch=seconds
            36936.25                           | 2001-02-14T06:00:00Z     | --epoch=excel
            +10000-01-01T00:00:00.000Z         | +10000-01-01T00:00:00Z   |
            2024-02-29 1:2:3+0000              | 2024-02-29T01:02:03Z     |
            1900-01-01 05:21:10+05:21:10       | 1900-01-01T00:00:00Z     |
            2024-07-01 10:00:00 BST            | 2024-07-01T09:00:00Z     | --zone=Europe/London
            2024-07-01 10:00:00 IST            | 2024-07-01T04:30:00Z     | --zone=Asia/Kolkata
            2024-07-01 10:00:00 IST            | 2024-07-01T09:00:00Z     | --zone=Europe/Dublin
            2024-10-27 02:30:00 CET            | 2024-10-27T01:30:00Z     |
            2024-10-27 02:30:00 CEST           | 2024-10-27T00:30:00Z     | --zone=Europe/Oslo
            2024-07-01 10:00:00 EST            | 2024-07-01T15:00:00Z     |
            2024-07-01 10:00 Europe/Oslo       | 2024-07-01T08:00:00Z     |
            1700000000.000123                  | 2023-11-14T22:13:20.000123Z | --epoch=seconds
            """)
    void aTimeIsReadInItsCommonSpellings(String field, String plain, String options) {
        assertThat(spellings(options, false).instant(field)).hasToString(plain);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            01/02/2001       | --dates mdy for 2001-01-02 |
            14/02/01         | --dates dmy, mdy or ymd    |
            14-Feb-01        | --first-year               |
            02/14/2001       | --dates dmy is given       | --dates=dmy
            982130640        | --epoch                    |
            20010230         | is not a date              |
            2001-02-30       | is not a date              |
            2024-03-01-10    | is not a date              |
            0044-03-15 BC    | is not a date              |
            2024-07-01 10:00 BST | --zone                 |
            2024-07-01 10:00 CST | --zone                 | --zone=Europe/London
            2024-10-27 02:30 Europe/Oslo | comes twice    |
            2001-10-28 02:30 | comes twice                | --zone=Europe/Oslo
            """)
    void aDoubtfulTimeIsRefused(String field, String phrase, String options) {
        assertThatThrownBy(() -> spellings(options, false).instant(field)).hasMessageContaining(phrase);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            1.234      | 1.234   |
            1.234      | 1234    | --decimal=comma
            0,123      | 0.123   |
            1,234.5    | 1234.5  |
            −1.234,50  | -1234.50 |
            1,234,567  | 1234567 |
            1 234,5    | 1234.5  |
            1,5E-3     | 1.5E-3  |
            (1,234.5)  | -1234.5 |
            0.25-      | -0.25   |
            ４．５      | 4.5     |
            -inf       | -Infinity |
            """)
    void aNumberIsReadInItsCommonSpellings(String field, String plain, String options) {
        assertThat(spellings(options, false).number(field, false)).isEqualTo(plain);
    }

    @Test
    void aFileKeepsToTheConventionThatItHasShown() {
        Spellings file = spellings(null, true);
        assertThatThrownBy(() -> file.number("1.234", false)).hasMessageContaining("--decimal point for 1.234");
        assertThat(file.number("2,5", false)).isEqualTo("2.5");
        assertThat(file.wholeNumber("1.234,0", false)).isEqualTo("1234");
        assertThatThrownBy(() -> file.number("2.5", false)).hasMessageContaining("the earlier \"2,5\"");
        assertThatThrownBy(() -> file.number("5d", false)).hasMessageContaining("not a number");
        assertThat(file.date("2/14/2001")).isEqualTo("2001-02-14");
        assertThat(file.date("3/1/2001")).isEqualTo("2001-03-01");
        assertThatThrownBy(() -> file.date("14/2/2001")).hasMessageContaining("the earlier \"2/14/2001\"");
        assertThatThrownBy(() -> file.date("2001-02-14 06:04")).hasMessageContaining("a date would lose");
        assertThat(Spellings.time("6:04 PM")).isEqualTo("18:04:00");
    }

    private static Spellings spellings(String options, boolean suggestsDecimalComma) {
        var parsed = new FileOptions();
        new CommandLine(parsed)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .parseArgs(options == null ? new String[0] : options.split(" ", -1));
        return new Spellings(parsed, Dialect.CSV, suggestsDecimalComma);
    }
}
